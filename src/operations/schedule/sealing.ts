// The service's two background tasks for the seal: adding seals, and checking the old ones.
import { setTimeout as sleep } from "node:timers/promises";
import type { Ledger } from "../../ledger/ledger.ts";
import { causeOfReply } from "../../ledger/redis/failure.ts";
import { checkSeal } from "../../ledger/seal/check.ts";
import { SealFault } from "../../ledger/seal/fault.ts";
import type { KeyStore } from "../../ledger/seal/key-store.ts";
import { sealNow } from "../../ledger/seal/sealer.ts";
import { archiveBoundary } from "../../ledger/seal/seals.ts";
import { Refusal } from "../../refusal.ts";
import { coalesce } from "../../time/coalesce.ts";
import { HOUR, MINUTE, SECOND } from "../../time/duration.ts";
import { runPeriodically } from "../../time/periodic.ts";
import type { Context } from "../context.ts";
import { reportFailure } from "../findings/failures.ts";
import { clearFaultIn, type Fault, raiseFaultIn } from "../findings/faults.ts";
import { faultOfSeal, ownFaultKey } from "../oversight/seal.ts";

/** Work that reads the whole ledger idles this many times as long as it runs. */
const IDLE_RATIO = 10;
/** Fewer errors in a row may be no more than a failover. */
const ERRORS_BEFORE_REPORT = 10;

type Work = () => Promise<unknown>;

/** Returns a fault only if two tries in a row meet one, because a failover during a try can look like a forgery. */
async function confirmedFault(ledger: Ledger, work: Work) {
  const attempt = async () => {
    try {
      await work();
      return undefined;
    } catch (error) {
      if (error instanceof SealFault) return error;
      throw error;
    }
  };
  const first = await attempt();
  // Once a loss is on record, sealing can go on.
  if (first?.problem === "cut") await ledger.checkHistory();
  return first && attempt();
}

const isRedisDown = (error: unknown) =>
  error instanceof Refusal &&
  error.code === "unavailable" &&
  !causeOfReply(error.cause);

/** Wraps `work` so that its faults go on the desk. The wrapper never throws, and returns whether the seal is broken. */
function withFaultsOnDesk(context: Context, key: string, work: Work) {
  // Start as if a fault were shown, since an earlier process on this machine may have left one.
  let shown: Pick<Fault, "key" | "detail"> | undefined = { key };
  let errors = 0;
  const show = async (fault: Fault | undefined) => {
    if (fault?.key === shown?.key && fault?.detail === shown?.detail) return;
    await context.ledger.transact(async (tx) => {
      if (shown && shown.key !== fault?.key)
        await clearFaultIn(context, tx, shown.key);
      if (fault) await raiseFaultIn(context, tx, fault);
    });
    if (fault) context.log.error(`${fault.title}. ${fault.detail}`);
    shown = fault;
  };
  return async (): Promise<boolean> => {
    try {
      const fault = await confirmedFault(context.ledger, work);
      await show(fault && faultOfSeal(key, fault));
      errors = 0;
      return fault !== undefined;
    } catch (err) {
      context.log.debug({ err }, "cannot work on the seal");
      // An outage of Redis has its own warning.
      if (isRedisDown(err) || ++errors !== ERRORS_BEFORE_REPORT) return false;
      shown = { key };
      const title = "The desk cannot seal the ledger";
      const detail = "It keeps trying. Run `desk ledger verify`.";
      await reportFailure(context, { key, title, detail }, err);
      return false;
    }
  };
}

/** Seals every second, and once more when it is stopped. Returns a function that stops it. */
export function startSealing(
  context: Context,
  keyStore: KeyStore,
  intervalMs = SECOND,
) {
  const seal = () => sealNow(context.ledger, keyStore);
  const trySeal = withFaultsOnDesk(context, ownFaultKey(keyStore, "add"), seal);
  let idleUntil = 0;
  const sealUnlessIdle = async () => {
    const start = performance.now();
    if (start < idleUntil) return;
    const isBroken = await trySeal();
    // With a broken seal, each try may read the whole ledger.
    const end = performance.now();
    if (isBroken)
      idleUntil = end + Math.min(IDLE_RATIO * (end - start), MINUTE);
  };
  const sealing = runPeriodically(intervalMs, sealUnlessIdle, () => {});
  void sealing.runNow();
  return async () => {
    await sealing.stop();
    await seal().catch(() => {});
  };
}

/** Checks the events in Redis now, every hour, and after each reconnection, as its files may have been edited. */
export function startCheckingSeal(context: Context, keyStore: KeyStore) {
  const { ledger } = context;
  const stopping = new AbortController();
  const check = async () => {
    let start = performance.now();
    const throttle = async () => {
      const idle = Math.min(IDLE_RATIO * (performance.now() - start), SECOND);
      await sleep(idle, undefined, { signal: stopping.signal });
      start = performance.now();
    };
    const from = await archiveBoundary(ledger);
    const { fault } = await checkSeal(ledger, keyStore, { from, throttle });
    // A missing key is reported by `startSealing`.
    if (fault && fault.problem !== "key") throw fault;
  };
  const key = ownFaultKey(keyStore, "check");
  // With `coalesce`, a reconnection during a check starts another one after it.
  const checkSoon = coalesce(withFaultsOnDesk(context, key, check));
  const hourly = runPeriodically(HOUR, checkSoon, () => {});
  ledger.redis.on("ready", checkSoon);
  void checkSoon();
  return () => {
    ledger.redis.off("ready", checkSoon);
    void hourly.stop();
    stopping.abort();
  };
}
