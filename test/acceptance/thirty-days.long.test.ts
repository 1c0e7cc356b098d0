import { DateTime } from "luxon";
import { expect, onTestFinished, test } from "vitest";
import { slackPlatform } from "../../adapters/slack/platform.ts";
import { readSettings } from "../../cli/settings.ts";
import { markConnected } from "../../src/operations/schedule/presence.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { HOUR } from "../../src/time/duration.ts";
import { startWorker } from "../../worker/worker.ts";
import { startSlack } from "../fakes/index.mjs";
import { connectDesk } from "../support/desk.ts";
import { startRedis } from "../support/redis.mjs";

// The clocks go forward there on 14 March 2027.
const zone = "America/New_York";
const LOGO = { title: "Pick a logo", severity: "P3", for: ["cfo"] };
const BUDGET = { title: "Sign the budget", severity: "P1", for: ["cfo"] };
const FIRES = ["Payments are down", "Payroll is stuck"].map((title) => ({
  title,
  severity: "P0",
  for: ["cfo"],
}));

test("over thirty days, each person gets exactly the messages that they are due", async () => {
  const [redis, slack] = await Promise.all([startRedis(), startSlack()]);
  const { lead, cfo } = slack.users;
  const team = `
people:
  lead: { slack: ${lead}, digest: ["09:00", "16:00"] }
  cfo: { slack: ${cfo}, timezone: ${zone}, quiet: "20:00-08:00" }
managers: [lead]`;
  const clock = {
    now: DateTime.fromISO("2027-03-01T06:00", { zone }).toMillis(),
  };
  const local = () =>
    DateTime.fromMillis(clock.now, { zone }).toFormat("MM-dd HH:mm");

  const startProcess = async () => {
    const made = await connectDesk(redis.url, { team, clock });
    await markConnected(made.desk, "slack");
    const platforms = [slackPlatform(readSettings(slack.env).chat.slack)];
    made.desk.platforms = ["slack"];
    const stopWorker = await startWorker(made.desk, {
      address: redis.url,
      platforms,
    });
    return {
      ...made,
      stop: () => stopWorker().then(() => made.redis.disconnect()),
    };
  };
  const workers = [await startProcess(), await startProcess()];
  const restart = async (index) => {
    await workers[index].stop();
    workers[index] = await startProcess();
  };
  const api = await connectDesk(redis.url, { team, clock });
  onTestFinished(async () => {
    await Promise.all(workers.map((worker) => worker.stop()));
    api.redis.disconnect();
    await Promise.all([redis.close(), slack.close()]);
  });

  let run = [];
  const story = {
    "03-01 07:00": () => [LOGO],
    "03-17 23:00": () => [LOGO, ...FIRES],
    "03-19 12:00": () => [LOGO],
    "03-21 12:00": () => [LOGO, ...FIRES],
    "03-21 14:00": () => [LOGO],
    "03-24 08:00": () => [LOGO, BUDGET],
    "03-28 12:00": () => [],
  };
  const received = [];
  for (let hour = 1; hour <= 30 * 24; hour++) {
    const next = clock.now + HOUR;
    await markConnected({ ...api.desk, now: () => next }, "slack");
    clock.now = next;
    run = story[local()]?.() ?? run;
    const { ids } = await api.report(run);
    if (local() === "03-25 12:00")
      await api.click({ surface: "slack", chatId: cfo }, ids[1], "ack");
    await Promise.all(workers.map(({ desk }) => tick(desk)));

    const due = await api.events("notice.due");
    await expect.poll(() => slack.dms(cfo)).toHaveLength(due.length);
    for (const { notice } of due.slice(received.length))
      received.push(`${local()} ${notice.kind}`);
    if (/^03-(08|14|18) 09:00/.test(local())) await restart(hour % 2);
  }

  expect(slack.dms(lead)).toEqual([]);
  expect(received).toEqual([
    // An unchanged desk with nothing pressing: once a week, at nine on either side of the clock change.
    "03-01 09:00 digest",
    "03-08 09:00 digest",
    "03-15 09:00 digest",
    // Two new P0s: one alert, through quiet hours. Daily digests while they stand.
    "03-17 23:00 alert",
    "03-18 09:00 digest",
    "03-19 09:00 digest",
    "03-20 09:00 digest",
    // They were cleared, and have come back.
    "03-21 12:00 alert",
    // A P1: daily until it is acknowledged.
    "03-24 09:00 digest",
    "03-25 09:00 digest",
  ]);
  const texts = slack.dms(cfo).map(({ text }) => text);
  expect(texts[3]).toMatch(/Payments are down/);
  expect(texts[3]).toMatch(/Payroll is stuck/);
  expect(texts[8]).toMatch(/Pick a logo.*Sign the budget/s);
  expect(slack.violations).toEqual([]);
});
