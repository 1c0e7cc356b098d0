import type { Desk } from "../src/operations/desk.ts";
import { MINUTE, SECOND } from "../src/time/duration.ts";

/** Calls `warn` once for each outage of Redis that lasts a minute. Returns how to stop watching. */
export function watchForOutage(
  desk: Desk,
  warn: () => Promise<unknown>,
  checkEvery = 5 * SECOND,
): () => void {
  let answeredAt = desk.now();
  let hasWarned = false;
  const check = async () => {
    try {
      await desk.ledger.redis.ping();
      answeredAt = desk.now();
      hasWarned = false;
    } catch {
      if (hasWarned || desk.now() - answeredAt < MINUTE) return;
      hasWarned = true;
      desk.log.error("Redis has been down for a minute. Nothing is allowed.");
      await warn().catch((err) =>
        desk.log.error({ err }, "cannot warn the managers"),
      );
    }
  };
  const timer = setInterval(check, checkEvery);
  return () => clearInterval(timer);
}
