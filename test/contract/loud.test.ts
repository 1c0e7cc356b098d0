import { describe, expect, test } from "vitest";
import { callJob } from "../../src/calls/request.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { reportOutcome } from "../../src/operations/holds/close.ts";
import { refreshOpenHolds } from "../../src/operations/holds/refresh.ts";
import { takeJob } from "../../src/operations/holds/request.ts";
import { HOUR, MINUTE } from "../../src/time/duration.ts";
import { PLATFORMS, useRigs } from "./rig.ts";

const start = useRigs();
const mail = (n) => ({ connector: "gmail", action: "send", args: { n } });
const inMinutes = ({ desk }, count) =>
  new Date(desk.now() + count * MINUTE).toISOString();

async function job({ desk }, n, more = {}) {
  const data = { ...mail(n), agent: "support", execution_id: `${n}`, ...more };
  return (await takeJob(desk, callJob.parse(data))).id;
}

/** Holds five jobs, which make three cards and a batch. */
async function fillBatch(rig, more = {}) {
  const ids = [];
  for (const n of [1, 2, 3, 4, 5]) ids.push(await job(rig, n, more));
  await rig.chat.message("5 waiting");
  await rig.settled();
  return ids;
}

const rowsOf = async ({ desk }) =>
  (await deskOf(desk, "lead", { batches: true, nowFirst: true })).items;

describe.each(PLATFORMS)("an urgent call on %s", (name) => {
  test.each([
    ["P0", () => ({ severity: "P0" })],
    ["expires soon", (rig) => ({ expires_at: inMinutes(rig, 15) })],
  ])("(%s) gets a marked card, a DM and a row", async (mark, urgency) => {
    const rig = await start(name);
    const { chat } = rig;
    await fillBatch(rig);
    const id = await job(rig, 6, urgency(rig));
    const card = await chat.message(id);
    expect(card.text).toContain(`Urgent, ${mark}`);
    expect(card.notification).toContain(`Urgent, ${mark}`);
    expect(card.pings).toEqual([chat.users.lead]);
    expect(await rowsOf(rig)).toMatchObject([
      { id, isNow: true },
      { preview: "batch of 5 calls" },
    ]);
    const dm = await chat.dm(chat.users.lead, id);
    await chat.click(dm, "Approve", chat.users.lead);
    await chat.dm(chat.users.lead, "Approved by lead");
    await rig.settled();
    expect(chat.dms(chat.users.lead)).toHaveLength(1);
  });

  test("comes out of its batch if it is sent again with more urgency", async () => {
    const rig = await start(name);
    const { chat } = rig;
    const ids = await fillBatch(rig);
    rig.pass(MINUTE);
    await job(rig, 4, { severity: "critical" });
    await job(rig, 5, { expires_at: inMinutes(rig, 15) });
    for (const id of ids.slice(3)) {
      expect((await chat.message(id)).text).toContain("Urgent");
      await chat.dm(chat.users.lead, id);
      expect(await rowsOf(rig)).toContainEqual(
        expect.objectContaining({ id, isNow: true }),
      );
    }
  });

  test("is one message where cards go to DMs anyway, and only a P0 breaks quiet hours", async () => {
    const rig = await start(name, {
      channel: false,
      lead: 'quiet: "11:00-13:00"',
    });
    await job(rig, 1, { expires_at: inMinutes(rig, 5) });
    const id = await job(rig, 2, { severity: "P0" });
    await rig.settled();
    expect(rig.chat.dms(rig.chat.users.lead)).toMatchObject([
      { text: expect.stringContaining(id) },
    ]);
  });
});

describe.each(PLATFORMS)("a batch on %s", (name) => {
  test("takes only commands with the same program and effect", async () => {
    const { chat, hold, card } = await start(name);
    const run = (command) => [{ command }, "claude-code.Bash"];
    for (const n of [1, 2, 3, 4])
      await hold(...run(`git push origin fix-${n}`));
    await hold(...run("cd shop && git push origin fix-5 | tail -1"));
    expect((await chat.message("5 waiting")).text).toContain("git push");
    for (const command of [
      "sudo systemctl stop postgresql",
      "git push --force origin main",
    ])
      expect((await card(...run(command))).pings).toEqual([chat.users.lead]);
  });

  test("does not take a call in silence after a quiet spell", async () => {
    const rig = await start(name);
    const { chat } = rig;
    await fillBatch(rig);
    for (const n of [6, 7]) {
      rig.pass(4 * MINUTE);
      await job(rig, n);
      await rig.settled();
    }
    expect(chat.messages()).toHaveLength(4);
    rig.pass(5 * MINUTE);
    const card = await chat.message(await job(rig, 8));
    expect(card.pings).toEqual([chat.users.lead]);
  });
});

describe.each(PLATFORMS)("the approver on %s", (name) => {
  const outcome = ({ desk, agent }, id, ok) =>
    reportOutcome(desk, agent, id, { ok, detail: "Mailbox full" });

  test("is told once of a call that failed or lapsed, and not of one that worked", async () => {
    const rig = await start(name);
    const { chat, desk } = rig;
    const [failed, worked] = [await job(rig, 1), await job(rig, 2)];
    const lapsed = await rig.hold({ n: 3 });
    for (const id of [failed, worked, lapsed]) await rig.click("lead", id);
    await outcome(rig, worked, true);
    for (const _ of [1, 2]) await outcome(rig, failed, false);
    await chat.dm(chat.users.lead, "Mailbox full");
    rig.pass(HOUR);
    for (const _ of [1, 2]) await refreshOpenHolds(desk);
    await rig.settled();
    expect(chat.dms(chat.users.lead)).toMatchObject([
      { notification: expect.stringContaining("failed") },
      { notification: expect.stringContaining("lapsed") },
    ]);
  });

  test("gets one message for the failures inside a batch, which names them", async () => {
    const rig = await start(name);
    const { chat } = rig;
    for (const id of (await fillBatch(rig)).slice(3)) {
      await rig.click("lead", id);
      await outcome(rig, id, false);
    }
    const dm = await chat.dm(chat.users.lead, "2 calls that you approved");
    expect(dm.text).toMatch(/n: 4.*Mailbox full.*n: 5/s);
    expect(chat.dms(chat.users.lead)).toHaveLength(1);
  });
});

test("someone on two platforms gets an urgent call's DM once", async () => {
  const rig = await start(["slack", "discord"]);
  await job(rig, 1, { severity: "P0" });
  await rig.settled();
  const counts = rig.fakes.map((chat) => chat.dms(chat.users.lead).length);
  expect(counts).toEqual([1, 0]);
});

test("a relay or the queue can raise a severity but not lower it, and any other token is refused", async () => {
  const rig = await start("slack", { withoutWorker: true });
  const as = await rig.tokenOf({ kind: "agent", name: "bot", relay: true });
  await expect(rig.ask({ ...mail(1), severity: "P0" })).rejects.toThrow(
    "severity is not accepted",
  );
  expect(() => rig.ask({ ...mail(1), severity: "P00" }, { as })).toThrow(
    "severity must be one of P0, P1, P2, P3",
  );
  await rig.ask({ ...mail(2), severity: "p1" }, { as });
  await rig.ask({ connector: "db", action: "drop", severity: "P3" }, { as });
  await job(rig, 3, { severity: 7 });
  const rows = await rowsOf(rig);
  expect(
    rows.map(({ title, severity }) => `${severity} ${title}`).sort(),
  ).toEqual(["P0 db.drop", "P1 gmail.send (n: 2)", "P1 gmail.send (n: 3)"]);
});
