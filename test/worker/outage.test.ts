import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { openFaults } from "../../src/operations/findings/faults.ts";
import { MINUTE } from "../../src/time/duration.ts";
import { watchForOutage, watchQueueRedis } from "../../worker/outage.ts";
import { connectDesk } from "../support/desk.ts";
import { startRedis } from "../support/redis.mjs";
import { FULL, operatedRedis, REFUSALS } from "../support/refusing-redis.ts";

test("the managers are warned once, and only after Redis has been down for a minute", async () => {
  const server = await startRedis();
  const { desk, redis, pass } = await connectDesk(server.url);
  const warn = vi.fn(async () => {});
  const stop = watchForOutage(desk, warn, 5);
  onTestFinished(async () => {
    stop();
    redis.disconnect();
    await server.close();
  });
  await server.kill();
  await expect.poll(() => redis.status).not.toBe("ready");
  pass(MINUTE - 1);
  await sleep(50);
  expect(warn).not.toHaveBeenCalled();
  pass(1);
  await expect.poll(() => warn.mock.calls).toHaveLength(1);
  pass(MINUTE);
  await sleep(50);
  expect(warn).toHaveBeenCalledOnce();
});

async function deskOn({ url }) {
  const connected = await connectDesk(url);
  onTestFinished(() => connected.redis.disconnect());
  return connected;
}

test.each(REFUSALS)(
  "the managers are told that Redis $name",
  async ({ begin, words }) => {
    const server = await operatedRedis();
    const { desk, pass } = await deskOn(server);
    await begin(server);
    const warn = vi.fn(async () => {});
    onTestFinished(watchForOutage(desk, warn, 5));
    pass(MINUTE);
    await expect
      .poll(() => warn.mock.calls)
      .toEqual([[expect.stringMatching(words)]]);
  },
);

test("an outage of the queue's Redis is on the desk until it ends", async () => {
  const { desk, pass } = await deskOn(await operatedRedis());
  const queue = await operatedRedis();
  await FULL.begin(queue);
  onTestFinished(watchQueueRedis(desk, queue.admin, 5));
  pass(MINUTE);
  const faults = async () => JSON.stringify(await openFaults(desk));
  await expect.poll(faults).toMatch(FULL.words);
  await FULL.end(queue);
  await expect.poll(faults).toBe("[]");
});
