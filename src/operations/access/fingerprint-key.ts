import {
  newFingerprintKey,
  setFingerprintKey,
} from "../../calls/fingerprint.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { sideTable } from "../../ledger/views/table.ts";

/** A note, so that no export of the ledger carries it. */
const keys = sideTable<string>("keys");
const FINGERPRINTS = "fingerprints";

/** The first process of a desk makes the key, and all of them mask with it. */
export async function shareFingerprintKey(ledger: Ledger): Promise<void> {
  const key = await ledger.transact(async (tx) => {
    const known = await tx.get(keys, FINGERPRINTS);
    if (known) return known;
    const made = newFingerprintKey();
    tx.put(keys, FINGERPRINTS, made);
    return made;
  });
  setFingerprintKey(key);
}
