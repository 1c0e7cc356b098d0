import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { protectLedger } from "../../cli/service/protect.ts";
import { callJob } from "../../src/calls/request.ts";
import { ConnectionLost } from "../../src/ledger/durability/server.ts";
import { STREAM_KEY } from "../../src/ledger/views/table.ts";
import { reportFailure } from "../../src/operations/findings/failures.ts";
import { takeJob } from "../../src/operations/holds/request.ts";
import { DeliveryQueue } from "../../worker/delivery/queue.ts";
import { Follower } from "../../worker/follower.ts";
import { GROUP } from "../../worker/group.ts";
import { cardsQueue } from "../../worker/queue-names.ts";
import { Queues } from "../../worker/queues.ts";
import { startReplies } from "../../worker/replies.ts";
import { replicaOf, soon } from "../acceptance/failover/rig.ts";
import { connectDesk, MAIL } from "../support/desk.ts";
import { operatedRedis } from "../support/refusing-redis.ts";
import { stableAddress } from "../support/stable-address.mjs";

const JOB = { ...MAIL, agent: "runtime", execution_id: "run-1" };

async function replicated() {
  const primary = await operatedRedis();
  const replica = await replicaOf(primary);
  const address = await stableAddress(primary);
  const made = await connectDesk(address.url);
  const { desk, redis } = made;
  const settings = { dataDir: "", redisUrl: address.url };
  protectLedger(desk, settings, address.url, false);
  const queues = new Queues(address.url, desk.log, { ledger: desk.ledger });
  await queues.whenConnected();
  onTestFinished(async () => {
    await queues.close();
    desk.ledger.close();
    redis.disconnect();
    address.close();
  });
  return {
    ...made,
    queues,
    follow(handler) {
      const follower = new Follower(desk, queues, [handler]);
      onTestFinished(() => follower.close());
    },
    /** The old primary goes on taking writes, and only the connections given leave it. */
    async failOver(...leaving) {
      await primary.admin.pipeline().set("tick", 1).wait(1, 5000).exec();
      await replica.admin.replicaof("NO", "ONE");
      address.leadTo(replica, { keepOld: true });
      for (const connection of leaving) {
        connection.disconnect(true);
        await new Promise((back) => connection.once("ready", back));
      }
    },
    primary,
    promoted: replica.admin,
  };
}

test.each([
  ["the ledger's", ({ redis }) => [redis]],
  ["the queues'", ({ queues }) => [queues.connection]],
  ["each", ({ redis, queues }) => [redis, queues.connection]],
])(
  "an entry's jobs reach the new primary if %s connection follows a failover meanwhile",
  async (_, leaving) => {
    const made = await replicated();
    const { ask, queues, follow, failOver, promoted } = made;
    const id = (await ask()).execution_id;
    let hasFailedOver = false;
    follow(async ({ holds }) => {
      if (!holds.has(id)) return;
      if (hasFailedOver) return queues.queue("jobs").add("job", {});
      hasFailedOver = true;
      await failOver(...leaving(made));
    });
    await expect.poll(() => promoted.llen("bull:jobs:wait"), soon).toBe(1);
    const unacknowledged = async () =>
      (await promoted.xpending(STREAM_KEY, GROUP))[0];
    await expect.poll(unacknowledged, soon).toBe(0);
  },
);

test("a decision is not published to a primary that has been replaced", async () => {
  const { desk, redis, queues, click, failOver, promoted } = await replicated();
  const { id } = await takeJob(desk, callJob.parse(JOB));
  const { hold } = await click("lead", id, "deny");
  await failOver(redis, queues.connection);
  const entries = [{ id: "1-0", event: { type: "hold.denied", hold: id } }];
  const queueReplies = startReplies(desk, queues, queues);
  await queueReplies({ entries, holds: new Map([[id, hold]]) });
  await expect
    .poll(
      () => promoted.lrange("bull:desk-decisions-runtime:wait", 0, -1),
      soon,
    )
    .toEqual([id]);
});

test("nor is a card's next try left there", async () => {
  const { redis, queues, failOver, promoted } = await replicated();
  await failOver(redis);
  const queue = new DeliveryQueue(queues, { name: "slack" });
  await queue.requeue({ kind: "card", id: "c_1", priority: 1 }, 60_000);
  expect(await promoted.zcard(`bull:${cardsQueue("slack")}:delayed`)).toBe(1);
});

test.each([
  ["at once", 50],
  ["slowly", 1200],
])(
  "a job from the new primary is not judged by the old one's ledger, which reconnects %s",
  async (_, delay) => {
    const { desk, redis, queues, failOver, promoted } = await replicated();
    redis.options.retryStrategy = () => delay;
    await failOver(queues.connection);
    await promoted.set("only-here", "yes");
    const read = [];
    queues.work("jobs", async () =>
      read.push(await desk.ledger.redis.get("only-here").catch(String)),
    );
    await queues.queue("jobs").add("job", {});
    await expect.poll(() => read, soon).not.toEqual([]);
    // A connection that moves sends its unanswered commands again, so the job may run twice.
    expect([...new Set(read)]).toEqual(["yes"]);
  },
);

test.each([
  ["takes writes", () => {}],
  [
    "refuses writes",
    ({ admin }) => admin.config("SET", "min-replicas-to-write", 1),
  ],
  ["is frozen", ({ child }) => child.kill("SIGSTOP")],
])("a follower leaves an old primary that %s", async (_, spoil) => {
  const { redis, primary, ask, follow, failOver } = await replicated();
  const seen = [];
  follow(async ({ holds }) => seen.push(...holds.keys()));
  const before = (await ask()).execution_id;
  await expect.poll(() => seen, soon).toContain(before);
  await failOver();
  await spoil(primary);
  onTestFinished(() => primary.child.kill("SIGCONT"));
  redis.disconnect(true);
  await once(redis, "ready");
  const after = (await ask({ ...MAIL, args: { to: "b" } })).execution_id;
  await expect.poll(() => seen, soon).toContain(after);
});

test("a connection that closes before it is ready holds up no work for good", async () => {
  const { desk, queues, primary } = await replicated();
  await desk.ledger.checkHistory();
  const { connection } = queues;
  primary.child.kill("SIGSTOP");
  connection.disconnect(true);
  await new Promise((made) => connection.once("connect", made));
  const work = vi.fn();
  const doing = queues.add(work);
  await sleep(50);
  connection.stream.destroy();
  primary.child.kill("SIGCONT");
  await doing;
  expect(work).toHaveBeenCalled();
});

test("work that a failover broke off is no fault on the desk", async () => {
  const { desk, events } = await replicated();
  const fault = { key: "job", title: "A job failed", detail: "" };
  await reportFailure(desk, fault, new ConnectionLost());
  expect(await events("finding.reported")).toEqual([]);
  await reportFailure(desk, fault, new Error("broken"));
  expect(await events("finding.reported")).toHaveLength(1);
});
