import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { MINUTE } from "../../src/time/duration.ts";
import { watchForOutage } from "../../worker/outage.ts";
import { connectDesk } from "../support/desk.ts";
import { startRedis } from "../support/redis.mjs";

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
