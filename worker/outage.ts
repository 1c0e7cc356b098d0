import type { Redis } from "ioredis";
import { NotReplicated } from "../src/ledger/durability/replicas.ts";
import { checkWritable } from "../src/ledger/redis/connection.ts";
import type { Context } from "../src/operations/context.ts";
import { clearFault, raiseFault } from "../src/operations/findings/faults.ts";
import { messageOf } from "../src/refusal.ts";
import { MINUTE, SECOND } from "../src/time/duration.ts";

const CHECK_EVERY = 5 * SECOND;

/** Reports after each check: nothing if `probe` passes, or the cause once it has not for a minute. */
function watch(
  context: Context,
  probe: () => Promise<unknown>,
  report: (cause?: string) => Promise<unknown>,
  checkEvery: number,
): () => void {
  let wellAt = context.now();
  const check = () =>
    probe()
      .then(
        () => {
          wellAt = context.now();
          return report();
        },
        (error) => context.now() - wellAt >= MINUTE && report(messageOf(error)),
      )
      .catch((err) => context.log.debug({ err }, "cannot report on Redis"));
  const timer = setInterval(check, checkEvery);
  return () => clearInterval(timer);
}

/** Calls `warn` once for each outage of the ledger's Redis that lasts a minute. Returns how to stop watching. */
export function watchForOutage(
  context: Context,
  warn: (text: string) => Promise<unknown>,
  checkEvery = CHECK_EVERY,
): () => void {
  let hasWarned = false;
  const report = async (cause?: string) => {
    const isNews = cause && !hasWarned;
    hasWarned = cause !== undefined;
    if (!isNews) return;
    const text = `Decision Desk has not been able to write to Redis for a minute. Until it can, no call is held or released. ${cause}`;
    context.log.error(text);
    await warn(text).catch((err) =>
      context.log.error({ err }, "cannot warn the managers"),
    );
  };
  return watch(
    context,
    () => context.ledger.checkWritable(),
    report,
    checkEvery,
  );
}

export const QUEUE_OUTAGE = "redis:queue";

/** The ledger still works when the producers' Redis does not, so that outage goes on the desk. */
export function watchQueueRedis(
  context: Context,
  redis: Redis,
  checkEvery = CHECK_EVERY,
): () => void {
  const report = (cause?: string) =>
    cause === undefined
      ? clearFault(context, QUEUE_OUTAGE)
      : raiseFault(context, {
          key: QUEUE_OUTAGE,
          title: "The queue's Redis is down or takes no writes",
          detail: `No job is taken from DESK_QUEUE_URL, and no decision is sent there. ${cause}`,
          severity: "P0",
        });
  return watch(context, () => checkWritable(redis), report, checkEvery);
}

/** The ledger still takes writes while replicas are missing, so that goes on the desk too. */
export function watchReplicas(
  context: Context,
  checkEvery = CHECK_EVERY,
): () => void {
  const key = "redis:replicas";
  const probe = () =>
    context.ledger.checkCanRelease().catch((error) => {
      // Any other failure is an outage, which has its own warning.
      if (error instanceof NotReplicated) throw error;
    });
  const report = (detail?: string) =>
    detail === undefined
      ? clearFault(context, key)
      : raiseFault(context, {
          key,
          title: "Nothing is released, because Redis's replicas do not confirm",
          detail,
          severity: "P0",
        });
  return watch(context, probe, report, checkEvery);
}
