import { expect, onTestFinished, test, vi } from "vitest";
import { callJob } from "../../src/calls/request.ts";
import { STREAM_KEY } from "../../src/ledger/views/table.ts";
import { holdArgs, holds } from "../../src/ledger/views/views.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { takeJob } from "../../src/operations/holds/request.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { DAY } from "../../src/time/duration.ts";
import { startDelivery } from "../../worker/delivery/delivery.ts";
import { Follower } from "../../worker/follower.ts";
import { GROUP } from "../../worker/group.ts";
import { startIntake } from "../../worker/intake.ts";
import { Queues } from "../../worker/queues.ts";
import { startReplies } from "../../worker/replies.ts";
import { startTimers } from "../../worker/timers.ts";
import { MAIL, useDesks } from "../support/desk.ts";
import { startRedis } from "../support/redis.mjs";

const freshDesk = useDesks();
const LONG_POLL = { timeout: 20_000 };
const JOB = { ...MAIL, agent: "runtime", execution_id: "run-1" };

async function working() {
  const made = await freshDesk();
  const { desk, address } = made;
  const queuesOn = (url) => {
    const queues = new Queues(url, desk.log);
    onTestFinished(() => queues.close());
    return queues;
  };
  const queues = queuesOn(address);
  return {
    ...made,
    queuesOn,
    queues,
    hold: async (to) =>
      (await made.ask({ ...MAIL, args: { to } })).execution_id,
    follow(effect) {
      const follower = new Follower(desk, queues, [effect]);
      onTestFinished(() => follower.close());
    },
    async faults() {
      const { items } = await deskOf(desk, "lead");
      return items
        .filter(({ source }) => source === "desk")
        .map(({ title }) => title);
    },
    unacknowledged: async () =>
      (await made.redis.xpending(STREAM_KEY, GROUP))[0],
  };
}

test.each([
  [["v", "1", "event", "{oops"]],
  [["v", "1", "event", "null"]],
  [["junk", "x"]],
])(
  "the damaged entry %j goes on the desk, and its batch goes on",
  async (fields) => {
    const { redis, hold, follow, faults, unacknowledged } = await working();
    const before = await hold("a");
    const id = await redis.xadd(STREAM_KEY, "*", ...fields);
    const after = await hold("b");
    const seen = [];
    follow(async (batch) => seen.push(...batch.holds.keys()));
    await expect.poll(() => seen).toEqual([before, after]);
    expect(await faults()).toEqual([`Ledger entry ${id} cannot be read`]);
    await expect.poll(unacknowledged).toBe(0);
  },
);

test("an entry of a later release is left for a newer worker", async () => {
  const { redis, follow, faults, unacknowledged } = await working();
  const id = await redis.xadd(STREAM_KEY, "*", "v", "99", "event", "{}");
  follow(async () => {});
  await expect
    .poll(faults)
    .toEqual([`The worker cannot act on ledger entry ${id}`]);
  await expect.poll(unacknowledged).toBe(1);
});

test("an entry whose work fails holds up no other, and is a fault until it works", async () => {
  const { hold, follow, faults } = await working();
  const [bad, good] = [await hold("a"), await hold("b")];
  let isBroken = true;
  const seen = [];
  follow(async (batch) => {
    if (isBroken && batch.holds.has(bad)) throw new Error("broken");
    seen.push(...batch.holds.keys());
  });
  await expect.poll(() => seen).toEqual([good]);
  expect(await faults()).toEqual([expect.stringContaining("cannot act on")]);
  isBroken = false;
  await expect.poll(faults, LONG_POLL).toEqual([]);
  expect(seen).toEqual([good, bad]);
});

test("a decision that its queue refuses is a fault until it is published", async () => {
  const { desk, redis, queues, click, follow, faults } = await working();
  const inTheWay = "bull:desk-decisions-runtime:id";
  await redis.hset(inTheWay, "a", "b");
  follow(startReplies(desk, queues, queues));
  await click("lead", (await takeJob(desk, callJob.parse(JOB))).id);
  await expect
    .poll(faults)
    .toEqual(["Decisions cannot be published to runtime"]);
  await redis.del(inTheWay);
  await expect.poll(faults, LONG_POLL).toEqual([]);
  expect(await queues.queue("desk-decisions-runtime").count()).toBe(1);
});

test("a decision that waits for the queue's Redis is a fault until that is back", async () => {
  const server = await startRedis();
  onTestFinished(() => server.close());
  const { desk, queues, queuesOn, click, follow, faults } = await working();
  await server.kill();
  const outside = queuesOn(server.url);
  follow(startReplies(desk, queues, outside));
  await click("lead", (await takeJob(desk, callJob.parse(JOB))).id);
  await expect
    .poll(faults, LONG_POLL)
    .toEqual(["Decisions cannot be published to runtime"]);
  await server.start();
  await expect.poll(faults, LONG_POLL).toEqual([]);
  expect(await outside.queue("desk-decisions-runtime").count()).toBe(1);
});

test.each([
  ["nothing", undefined, []],
  ["the denial made since", "deny", ["denied"]],
])(
  "if the ledger loses an approval that waits for the queue's Redis, %s is published",
  async (_, action, published) => {
    const server = await startRedis();
    onTestFinished(() => server.close());
    const { desk, redis, queues, queuesOn, click, follow, faults } =
      await working();
    await server.kill();
    const outside = queuesOn(server.url);
    follow(startReplies(desk, queues, outside));
    const { id } = await takeJob(desk, callJob.parse(JOB));
    const pending = await redis.hget(holds.key, id);
    await click("lead", id);
    await expect.poll(faults, LONG_POLL).toHaveLength(1);
    await redis.hset(holds.key, id, pending);
    if (action) await click("lead", id, action);

    await server.start();
    await expect.poll(faults, LONG_POLL).toEqual([]);
    const jobs = await outside.queue("desk-decisions-runtime").getJobs();
    expect(jobs.map(({ name }) => name)).toEqual(published);
  },
);

test("a worker that freezes after it has read an approval reads it again before it publishes", async () => {
  const { desk, redis, queues, click, follow } = await working();
  const { id } = await takeJob(desk, callJob.parse(JOB));
  const pending = await redis.hget(holds.key, id);
  await click("lead", id);
  const get = desk.ledger.get.bind(desk.ledger);
  const now = performance.now.bind(performance);
  onTestFinished(() => vi.restoreAllMocks());
  let reads = 0;
  desk.ledger.get = async (table, key) => {
    const record = await get(table, key);
    // The follower reads it first, and then the job.
    if (table === holds && ++reads === 2) {
      await redis.hset(holds.key, id, pending);
      vi.spyOn(performance, "now").mockImplementation(() => now() + 14_000);
    }
    return record;
  };
  follow(startReplies(desk, queues, queues));
  await expect.poll(() => reads, LONG_POLL).toBe(3);
  expect(await queues.queue("desk-decisions-runtime").count()).toBe(0);
});

test("a good job that cannot be taken is a fault until it is", async () => {
  const { desk, redis, queues, faults } = await working();
  const { id } = await takeJob(desk, callJob.parse(JOB));
  const record = await redis.hget(holds.key, id);
  await redis.hset(holds.key, id, "{oops");
  startIntake(desk, queues);
  await queues.queue("desk-intake").add("pending_approval", JOB);
  await expect
    .poll(() => queues.queue("desk-intake").getDelayedCount())
    .toBe(1);
  await redis.hset(holds.key, id, record);
  expect(await faults()).toEqual([
    "The job run-1 from runtime cannot be taken",
  ]);
  await queues.queue("desk-intake").promoteJobs();
  await expect.poll(faults).toEqual([]);
});

test("a step of the tick that throws on one hold does the others, and is a fault until it works", async () => {
  const { desk, redis, hold, pass, faults } = await working();
  const bad = await hold("a");
  pass(1);
  const good = await hold("b");
  const record = await redis.hget(holds.key, bad);
  await redis.hset(holds.key, bad, "{oops");
  pass(DAY);
  await tick(desk);
  await redis.hset(holds.key, bad, record);
  expect((await desk.ledger.get(holds, good)).state.status).toBe("expired");
  const title = "The desk cannot review the held calls";
  expect(await faults()).toContain(title);
  await tick(desk);
  expect(await faults()).not.toContain(title);
});

test("a worker that sees a denial late leaves the timer of the undo", async () => {
  const { desk, queues, hold, click } = await working();
  const setTimers = await startTimers(desk, queues);
  const see = (one) =>
    setTimers({ entries: [], holds: new Map([[one.id, one]]) });
  const id = await hold("a");
  const denied = (await click("lead", id, "deny")).hold;
  await see((await click("lead", id, "undo")).hold);
  await see(denied);
  const timers = await queues.queue("desk-timers").getDelayed();
  expect(timers.map(({ data }) => data.hold)).toContain(id);
});

test("a card that cannot be prepared is a fault", async () => {
  const { desk, redis, queues, hold, faults } = await working();
  const id = await hold("a");
  await redis.hset(holdArgs.key, id, "{oops");
  await startDelivery(desk, queues, [{ name: "slack", title: "Slack" }]);
  await expect
    .poll(faults)
    .toEqual([`The card of ${id} cannot be prepared for Slack`]);
});
