import { setTimeout as sleep } from "node:timers/promises";

async function commandCount(redis) {
  const stats = await redis.info("stats");
  return Number(/total_commands_processed:(\d+)/.exec(stats)[1]);
}

/** Waits until the workers have caught up, so that their work is not left to the next measure. */
export async function untilIdle(redis) {
  for (let before = -Infinity; ; ) {
    const now = await commandCount(redis);
    if (now - before < 10) return;
    before = now;
    await sleep(50);
  }
}
