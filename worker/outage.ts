// Watches for the three ways in which Redis can stop the desk from working, and tells the managers.
import type { Redis } from "ioredis";
import { NotReplicated } from "../src/ledger/durability/replicas.ts";
import { checkWritable } from "../src/ledger/redis/connection.ts";
import type { Context } from "../src/operations/context.ts";
import { clearFault, raiseFault } from "../src/operations/findings/faults.ts";
import { messageOf } from "../src/refusal.ts";
import { MINUTE, SECOND } from "../src/time/duration.ts";
import { runPeriodically } from "../src/time/periodic.ts";

const CHECK_INTERVAL_MS = 5 * SECOND;

export const QUEUE_OUTAGE = "redis:queue";

/** Called with the cause of an outage, or with undefined once there is none. */
type Report = (cause?: string) => Promise<unknown>;

/** Probes at each interval. A failure is reported only once it has lasted a minute. Returns a function that stops it. */
function watch(
  context: Context,
  intervalMs: number,
  probe: () => Promise<unknown>,
  report: Report,
): () => void {
  let passedAt = context.now();
  const check = async () => {
    try {
      await probe();
    } catch (error) {
      if (context.now() - passedAt >= MINUTE) await report(messageOf(error));
      return;
    }
    passedAt = context.now();
    await report();
  };
  const watching = runPeriodically(intervalMs, check, (err) =>
    context.log.debug({ err }, "cannot report on Redis"),
  );
  // Stopping does not wait for a probe, which may be stuck on the very outage.
  return () => void watching.stop();
}

function asP0(
  context: Context,
  key: string,
  title: string,
  intro = "",
): Report {
  return (cause) =>
    cause === undefined
      ? clearFault(context, key)
      : raiseFault(context, {
          key,
          title,
          detail: intro + cause,
          severity: "P0",
        });
}

/** An outage of the ledger's own Redis cannot go on the desk, so `warn` is called, once for each outage. */
export function watchForOutage(
  context: Context,
  warn: (text: string) => Promise<unknown>,
  intervalMs = CHECK_INTERVAL_MS,
) {
  let hasWarned = false;
  const report: Report = async (cause) => {
    const isNew = cause && !hasWarned;
    hasWarned = cause !== undefined;
    if (!isNew) return;
    const text = `Decision Desk has not been able to write to Redis for a minute. Until it can, no call is held or released. ${cause}`;
    context.log.error(text);
    await warn(text).catch((err) =>
      context.log.error({ err }, "cannot warn the managers"),
    );
  };
  const probe = () => context.ledger.checkWritable();
  return watch(context, intervalMs, probe, report);
}

/** Watches the separate Redis in DESK_QUEUE_URL. */
export function watchQueueRedis(
  context: Context,
  redis: Redis,
  intervalMs = CHECK_INTERVAL_MS,
) {
  const report = asP0(
    context,
    QUEUE_OUTAGE,
    "The queue's Redis is down or takes no writes",
    "No job is taken from DESK_QUEUE_URL, and no decision is sent there. ",
  );
  return watch(context, intervalMs, () => checkWritable(redis), report);
}

export function watchReplicas(context: Context) {
  const probe = () =>
    context.ledger.checkCanRelease().catch((error) => {
      // Any other failure is an outage of the primary, which has its own warning.
      if (error instanceof NotReplicated) throw error;
    });
  const title = "Nothing is released, because Redis's replicas do not confirm";
  const report = asP0(context, "redis:replicas", title);
  return watch(context, CHECK_INTERVAL_MS, probe, report);
}
