import type { Redis } from "ioredis";
import { type Check, passed, refused } from "../../../src/config/check.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { Ledger } from "../../../src/ledger/ledger.ts";
import { newestOwnSeal } from "../../../src/ledger/seal/sealer.ts";
import { Signet } from "../../../src/ledger/seal/signet.ts";

/** Only the key: `desk ledger verify` reads the ledger. Nothing before the first seal. */
export async function checkSealKey(
  redis: Redis,
  { dataDir, sealKey }: Settings,
): Promise<Check[]> {
  const signet = new Signet(dataDir, sealKey);
  try {
    if (!(await newestOwnSeal(new Ledger(redis), signet))) return [];
    return [passed("Seal", `its key is in ${signet.source}`)];
  } catch (error) {
    return [refused("Seal", error)];
  }
}
