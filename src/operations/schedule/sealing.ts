// Every process of the service seals, whatever its role, so that one which runs alone does too.
import { setTimeout as sleep } from "node:timers/promises";
import { causeOfReply } from "../../ledger/redis/failure.ts";
import { checkSeal } from "../../ledger/seal/check.ts";
import { SealFault } from "../../ledger/seal/fault.ts";
import type { KeyStore } from "../../ledger/seal/key-store.ts";
import { sealNow } from "../../ledger/seal/sealer.ts";
import { archiveBoundary } from "../../ledger/seal/seals.ts";
import { Refusal } from "../../refusal.ts";
import { HOUR, MINUTE, SECOND } from "../../time/duration.ts";
import type { Context } from "../context.ts";
import { reportFailure } from "../findings/failures.ts";
import { clearFaultIn, type Fault, raiseFaultIn } from "../findings/faults.ts";
import { faultOfSeal, ownFaultKey } from "../oversight/seal.ts";

const SEAL_EVERY = SECOND;
const CHECK_EVERY = HOUR;
/** A check in the background rests this many times as long as it works. */
const REST = 10;
/** Fewer failures in a row may be a failover, which is no news. */
const PATIENCE = 10;

/** Gives the fault that two tries in a row meet: a failover in the middle of one can look like a forgery. */
async function lastingFault(context: Context, work: () => Promise<unknown>) {
  const attempt = () =>
    work().then(
      () => undefined,
      (error) => {
        if (error instanceof SealFault) return error;
        throw error;
      },
    );
  const first = await attempt();
  if (first?.problem === "cut") await context.ledger.checkHistory();
  return first && attempt();
}

/** Does `work` when called, and keeps the desk in step with how it went. Gives whether the seal is broken. */
function reported(context: Context, key: string, work: () => Promise<unknown>) {
  // An earlier process on this machine may have left one.
  let shown: Pick<Fault, "key" | "detail"> | undefined = { key };
  let failures = 0;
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
      const fault = await lastingFault(context, work);
      await show(fault && faultOfSeal(key, fault));
      failures = 0;
      return fault !== undefined;
    } catch (err) {
      context.log.debug({ err }, "cannot work on the seal");
      // That Redis is away is told elsewhere.
      if (
        err instanceof Refusal &&
        err.code === "unavailable" &&
        !causeOfReply(err.cause)
      )
        return false;
      if (++failures !== PATIENCE) return false;
      shown = { key };
      const title = "The desk cannot seal the ledger";
      const detail = "It keeps trying. Run `desk ledger verify`.";
      await reportFailure(context, { key, title, detail }, err);
      return false;
    }
  };
}

/** Seals every second, and once more when it is stopped. Gives how to stop. */
export function startSealing(
  context: Context,
  keyStore: KeyStore,
  every = SEAL_EVERY,
) {
  const seal = () => sealNow(context.ledger, keyStore);
  const round = reported(context, ownFaultKey(keyStore, "add"), seal);
  const stopping = new AbortController();
  const { signal } = stopping;
  const running = (async () => {
    while (!signal.aborted) {
      const start = performance.now();
      const isBroken = await round();
      // To find a broken seal can take a reading of the whole ledger.
      const rest = isBroken ? REST * (performance.now() - start) : 0;
      const wait = Math.max(every, Math.min(rest, MINUTE));
      await sleep(wait, undefined, { signal }).catch(() => {});
    }
  })();
  return async () => {
    stopping.abort();
    await running;
    await seal().catch(() => {});
  };
}

/** Checks what Redis holds: now, each hour, and when Redis is back, as it is after an edit of its files. */
export function startCheckingSeal(context: Context, keyStore: KeyStore) {
  const { ledger } = context;
  const stopping = new AbortController();
  const { signal } = stopping;
  const check = async () => {
    let start = performance.now();
    const rest = async () => {
      const wait = Math.min(REST * (performance.now() - start), SECOND);
      await sleep(wait, undefined, { signal });
      start = performance.now();
    };
    const from = await archiveBoundary(ledger);
    const { fault } = await checkSeal(ledger, keyStore, { from, rest });
    // Sealing tells of the key.
    if (fault && fault.problem !== "key") throw fault;
  };
  const round = reported(context, ownFaultKey(keyStore, "check"), check);
  let dueAt = 0;
  const checkSoon = () => {
    dueAt = 0;
  };
  ledger.redis.on("ready", checkSoon);
  void (async () => {
    while (!signal.aborted) {
      if (performance.now() >= dueAt) {
        dueAt = performance.now() + CHECK_EVERY;
        await round();
      }
      await sleep(SECOND, undefined, { signal }).catch(() => {});
    }
  })();
  return () => {
    ledger.redis.off("ready", checkSoon);
    stopping.abort();
  };
}
