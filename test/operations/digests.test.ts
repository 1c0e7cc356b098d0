import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { sendDigestsNow } from "../../src/operations/desk/digests.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { HOUR, MINUTE } from "../../src/time/duration.ts";
import {
  connectDesk,
  inSlack,
  MAIL,
  POLICY,
  useDesks,
} from "../support/desk.ts";

const freshDesk = useDesks();
const zone = "America/New_York";
const URGENT = [{ title: "Urgent", severity: "P1" }];

/** The manager has these settings, and the clock starts at that local time. */
async function deskAt(time, settings, policy = POLICY) {
  const team = `
people:
  lead: { slack: U0LEAD, timezone: ${zone}, ${settings} }
  cfo: { slack: U0CFO, timezone: ${zone}, digest: ["01:30", "02:30"] }
managers: [lead]`;
  const clock = { now: DateTime.fromISO(time, { zone }).toMillis() };
  const made = await freshDesk({ team, policy, clock });
  /** Every tick is a new process's, as if after a restart. */
  const live = async (hours) => {
    for (let step = 0; step < hours * 2; step++) {
      made.pass(30 * MINUTE);
      const other = await connectDesk(made.address, { team, policy, clock });
      await Promise.all([tick(made.desk), tick(other.desk)]);
      other.redis.disconnect();
    }
  };
  const sent = async () =>
    (await made.events("notice.due")).map(({ at, person, notice }) => {
      const local = DateTime.fromMillis(at, { zone, locale: "en-US" });
      return `${local.toFormat("HH:mm ZZZZ")} ${person} ${notice.kind}`;
    });
  await tick(made.desk);
  return { ...made, live, sent };
}

test.each([
  ["2027-03-14", ["01:30 EST", "03:30 EDT"]],
  ["2027-11-07", ["01:30 EDT", "02:30 EST"]],
])(
  "on %s each slot gets one digest, and an empty desk none",
  async (day, times) => {
    const { report, live, sent } = await deskAt(
      `${day}T00:00`,
      'digest: ["01:30", "02:30"]',
    );
    await report(URGENT);
    await live(6);
    expect(await sent()).toEqual(times.map((time) => `${time} lead digest`));
  },
);

test("slots missed while the service was down become one digest", async () => {
  const { report, pass, live, sent } = await deskAt(
    "2027-01-04T08:00",
    'digest: ["09:00", "10:00"]',
  );
  await report(URGENT);
  pass(3 * HOUR);
  await live(2);
  expect(await sent()).toEqual(["11:30 EST lead digest"]);
});

test.each([
  ['["23:00", "03:00"]', "08:00"],
  ['["03:00", "08:00"]', "08:00"],
])("digests at %s in quiet hours come as one, at %s", async (slots, time) => {
  const { report, live, sent } = await deskAt(
    "2027-01-04T21:00",
    `digest: ${slots}, quiet: "20:00-08:00"`,
  );
  await report(URGENT);
  await live(13);
  expect(await sent()).toEqual([`${time} EST lead digest`]);
});

test.each([
  ["4h", "", ["15:00 EST lead reminder"]],
  ["19m", "", []],
  ["4h", 'quiet: "14:00-15:30"', ["15:30 EST lead reminder"]],
])("a hold of %s (%s) brings %j", async (ttl, quiet, reminders) => {
  const policy = `${POLICY}approvals: { ttl: ${ttl} }`;
  const { ask, desk, pass, live, sent } = await deskAt(
    "2027-01-04T12:00",
    `digest: off, ${quiet}`,
    policy,
  );
  await ask(MAIL);
  pass(18 * MINUTE);
  await tick(desk);
  pass(12 * MINUTE);
  await live(4);
  expect(await sent()).toEqual(reminders);
});

test("desk digest sends only to those whose desk is not empty", async () => {
  const { desk, report } = await deskAt("2027-01-04T12:00", "digest: 9am");
  expect(await sendDigestsNow(desk, inSlack("lead"))).toEqual([]);
  await report(URGENT);
  expect(await sendDigestsNow(desk, inSlack("cfo"))).toEqual([]);
  expect(await sendDigestsNow(desk, inSlack("lead"))).toEqual(["lead"]);
});
