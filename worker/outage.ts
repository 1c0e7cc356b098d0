import type { Redis } from "ioredis";
import { checkWritable } from "../src/ledger/connection.ts";
import type { Desk } from "../src/operations/desk.ts";
import { clearFault, raiseFault } from "../src/operations/faults.ts";
import { messageOf } from "../src/refusal.ts";
import { MINUTE, SECOND } from "../src/time/duration.ts";

const CHECK_EVERY = 5 * SECOND;

/** Reports after each check: nothing if Redis takes writes, or the cause once it has not for a minute. */
function watch(
  desk: Desk,
  redis: Redis,
  report: (cause?: string) => Promise<unknown>,
  checkEvery: number,
): () => void {
  let wellAt = desk.now();
  const check = () =>
    checkWritable(redis)
      .then(
        () => {
          wellAt = desk.now();
          return report();
        },
        (error) => desk.now() - wellAt >= MINUTE && report(messageOf(error)),
      )
      .catch((err) => desk.log.debug({ err }, "cannot report on Redis"));
  const timer = setInterval(check, checkEvery);
  return () => clearInterval(timer);
}

/** Calls `warn` once for each outage of the ledger's Redis that lasts a minute. Returns how to stop watching. */
export function watchForOutage(
  desk: Desk,
  warn: (text: string) => Promise<unknown>,
  checkEvery = CHECK_EVERY,
): () => void {
  let hasWarned = false;
  const report = async (cause?: string) => {
    const isNews = cause && !hasWarned;
    hasWarned = cause !== undefined;
    if (!isNews) return;
    const text = `Decision Desk has not been able to write to Redis for a minute. Until it can, no call is held or released, and no click or pause is stored. ${cause}`;
    desk.log.error(text);
    await warn(text).catch((err) =>
      desk.log.error({ err }, "cannot warn the managers"),
    );
  };
  return watch(desk, desk.ledger.redis, report, checkEvery);
}

export const QUEUE_OUTAGE = "redis:queue";

/** The ledger still works when the producers' Redis does not, so that outage goes on the desk. */
export function watchQueueRedis(
  desk: Desk,
  redis: Redis,
  checkEvery = CHECK_EVERY,
): () => void {
  const report = (cause?: string) =>
    cause === undefined
      ? clearFault(desk, QUEUE_OUTAGE)
      : raiseFault(desk, {
          key: QUEUE_OUTAGE,
          title: "The queue's Redis is down or takes no writes",
          detail: `No job is taken from DESK_QUEUE_URL, and no decision is sent there. ${cause}`,
          severity: "P0",
        });
  return watch(desk, redis, report, checkEvery);
}
