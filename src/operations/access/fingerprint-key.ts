import {
  newFingerprintKey,
  setFingerprintKey,
} from "../../calls/fingerprint.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { sideTable } from "../../ledger/views/table.ts";

/** The key is in a side table and not in an event, so that no export of the ledger contains it. */
const keys = sideTable<string>("keys");
const FINGERPRINTS = "fingerprints";

/** The desk's first process makes the key and the others read it, so that all mask a secret the same way. */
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
