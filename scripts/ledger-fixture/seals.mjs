import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { KeyStore } from "../../dist/src/ledger/seal/key-store.js";
import { sealNow } from "../../dist/src/ledger/seal/sealer.js";
import { reseal } from "../../dist/src/operations/oversight/seal.js";

/** test/ledger/fixture.test.ts verifies with it. */
const KEY = "the key that seals the ledger's fixture";

/** Seals by a key that is then lost, and by the one that takes its place. */
export async function playSeals(desk) {
  const folder = mkdtempSync(join(tmpdir(), "desk-fixture-"));
  await sealNow(desk.ledger, new KeyStore(folder));
  await reseal(desk, new KeyStore(folder, KEY));
  rmSync(folder, { recursive: true });
}
