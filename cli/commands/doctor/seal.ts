import type { Redis } from "ioredis";
import {
  type Check,
  failed,
  passed,
  refused,
} from "../../../src/config/check.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { Ledger } from "../../../src/ledger/ledger.ts";
import { KeyStore } from "../../../src/ledger/seal/key-store.ts";
import { newestOwnSeal } from "../../../src/ledger/seal/sealer.ts";
import { faults } from "../../../src/ledger/views/views.ts";
import { faultId } from "../../../src/operations/findings/faults.ts";
import { BROKEN_SEAL } from "../../../src/operations/oversight/seal.ts";

/** The key, and what the worker has found: only `desk ledger verify` reads the ledger. Nothing before the first seal. */
export async function checkSealKey(
  redis: Redis,
  { dataDir, sealKey }: Settings,
): Promise<Check[]> {
  const keyStore = new KeyStore(dataDir, sealKey);
  try {
    const ledger = new Ledger(redis);
    if (await ledger.get(faults, faultId(BROKEN_SEAL))) {
      const fix = "Run `desk ledger verify`, which says where and what to do.";
      return [failed("Seal", "was found to be broken", fix)];
    }
    if (!(await newestOwnSeal(ledger, keyStore))) return [];
    return [passed("Seal", `its key is in ${keyStore.source}`)];
  } catch (error) {
    return [refused("Seal", error)];
  }
}
