// The desk items that report a problem with the seal, and `desk ledger reseal`, which resolves it.
import { hostname } from "node:os";
import { compareIds } from "../../ledger/entry-ids.ts";
import { orUnavailable } from "../../ledger/redis/connection.ts";
import type { Head } from "../../ledger/seal/chain.ts";
import { checkSeal } from "../../ledger/seal/check.ts";
import { type SealFault, truncatedFault } from "../../ledger/seal/fault.ts";
import type { KeyStore } from "../../ledger/seal/key-store.ts";
import { sealFrom } from "../../ledger/seal/sealer.ts";
import {
  dropSealsAfter,
  lastArchivedSeal,
  lastSeal,
  SEALS_KEY,
} from "../../ledger/seal/seals.ts";
import { Refusal } from "../../refusal.ts";
import { shortHash } from "../../text/hash.ts";
import type { Context } from "../context.ts";
import { type Fault, raiseFaultIn, setFaults } from "../findings/faults.ts";
import { recordAcceptedLoss } from "./history-loss.ts";

const PREFIX = "seal:";
export const BROKEN_SEAL = `${PREFIX}broken`;

/** The key of a fault that concerns only this machine, so that another machine does not clear it. */
export function ownFaultKey(keyStore: KeyStore, work: "add" | "check"): string {
  const place = shortHash(`${hostname()} ${keyStore.dataDir}`).slice(0, 8);
  return `${PREFIX}${work}:${place}`;
}

/** A missing key is one machine's fault. A broken seal is a single item, however many machines find it. */
export function faultOfSeal(ownKey: string, fault: SealFault): Fault {
  const detail = fault.message;
  if (fault.problem === "key") {
    const title = `The ledger cannot be sealed on ${hostname()}, which lacks its key`;
    return { key: ownKey, title, detail };
  }
  const title = "The ledger's seal is broken";
  return { key: BROKEN_SEAL, title, detail, severity: "P0" };
}

export interface ResealOptions {
  acceptChanges?: boolean;
  /** A head that was kept elsewhere, which the ledger must match. */
  kept?: Head;
}

async function refuseIfArchived({ ledger }: Context, sealed: Head) {
  const edge = await lastArchivedSeal(ledger);
  if (!edge || compareIds(sealed.id, edge.head.id) >= 0) return;
  throw new Refusal(
    "conflict",
    "The seal is broken at the archive, whose files are never rewritten. Restore them and Redis from a backup.",
  );
}

/** Keeps the seals that still match their events, and the new seals continue that chain. */
async function dropBrokenSeals({ ledger }: Context, sealed: Head) {
  if ((await lastSeal(ledger))?.head.link === sealed.link) return;
  await dropSealsAfter(ledger, sealed.id);
}

/** Seals the ledger as it is with this machine's key, and records that. Returns undefined if the seal was sound. */
export async function reseal(
  context: Context,
  keyStore: KeyStore,
  { acceptChanges, kept }: ResealOptions = {},
): Promise<Head | undefined> {
  const { ledger } = context;
  const type = await orUnavailable(ledger.redis.type(SEALS_KEY));
  if (acceptChanges && type !== "stream")
    await orUnavailable(ledger.redis.unlink(SEALS_KEY));
  const { sealed, lost, ...found } = await checkSeal(ledger, keyStore, {
    kept,
  });
  // If events were cut from the end, report that first, so that a new key cannot hide the loss.
  const isCut = lost && (found.fault?.problem ?? "key") === "key";
  const fault = isCut ? truncatedFault(lost) : found.fault;
  if (!fault) return undefined;
  const { problem, event } = fault;
  if (problem === "head" || (problem !== "key" && !acceptChanges)) throw fault;
  await refuseIfArchived(context, sealed);

  const { id: key } = keyStore.ensureKey();
  await setFaults(context, PREFIX, []);
  // A use or a denial may be among what was removed, and a rebuild would bring its approval back.
  if (problem !== "key") await recordAcceptedLoss(context, sealed.id);
  // The event is stored first, so that a crash cannot leave the ledger resealed with no record of it.
  await ledger.transact(async (tx) => {
    const at = context.now();
    tx.emit({ type: "ledger.resealed", at, key, problem, event });
    await raiseFaultIn(context, tx, {
      key: `resealed:${at}`,
      title:
        problem === "key"
          ? "The ledger was resealed with a new key"
          : `The ledger was resealed, with its changes from event ${event} on accepted`,
      detail: `Someone ran \`desk ledger reseal\`. If nobody meant to, check the ledger against a head kept elsewhere: \`desk ledger verify --head HEAD\`.`,
    });
  });
  // If only the key differs, every seal is sound, including one that the key's holder may have just added.
  if (problem !== "key") await dropBrokenSeals(context, sealed);
  const done = await sealFrom(ledger, keyStore, { sealed, savedHeads: [] });
  if (done.isDone) return done.head;
  throw new Refusal(
    "conflict",
    "A running service sealed the ledger meanwhile. If it has the old key, stop it. Then run `desk ledger verify`, and this again if that fails.",
  );
}
