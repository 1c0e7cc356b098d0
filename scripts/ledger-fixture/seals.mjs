import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sealNow } from "../../dist/src/ledger/seal/sealer.js";
import { Signet } from "../../dist/src/ledger/seal/signet.js";
import { reseal } from "../../dist/src/operations/oversight/seal.js";

/** test/ledger/fixture.test.ts verifies with it. */
const KEY = "the key that seals the ledger's fixture";

/** Seals by a key that is then lost, and by the one that takes its place. */
export async function playSeals(desk) {
  const folder = mkdtempSync(join(tmpdir(), "desk-fixture-"));
  await sealNow(desk.ledger, new Signet(folder));
  await reseal(desk, new Signet(folder, KEY));
  rmSync(folder, { recursive: true });
}
