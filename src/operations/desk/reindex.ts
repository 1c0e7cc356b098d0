import { WEIGHTS } from "../../desk/ranking.ts";
import { rebuild } from "../../ledger/replay/verify.ts";
import { sideTable } from "../../ledger/views/table.ts";
import { shortHash } from "../../text/hash.ts";
import type { Context } from "../context.ts";

const indexedWith = sideTable<string>("filed-by");

/** The hash of the weights of the first release, which did not store it. */
const FIRST_WEIGHTS = "5e0695f243ff4cf847f297226c853e2c";

/**
 * A finding's weight is part of its index's name, so the indexes are rebuilt when a release changes
 * the weights.
 */
export async function reindexFindings({
  ledger,
  keyStore,
}: Context): Promise<void> {
  const weights = shortHash(JSON.stringify(WEIGHTS));
  const stored = (await ledger.get(indexedWith, "weights")) ?? FIRST_WEIGHTS;
  if (stored === weights) return;
  await rebuild(ledger, { keyStore });
  await ledger.transact(async (tx) => tx.put(indexedWith, "weights", weights));
}
