import { WEIGHTS } from "../../desk/ranking.ts";
import { rebuild } from "../../ledger/replay/verify.ts";
import { sideTable } from "../../ledger/views/table.ts";
import { shortHash } from "../../text/hash.ts";
import type { Context } from "../context.ts";

const filedBy = sideTable<string>("filed-by");

/** The hash of the weights in a ledger that has no note of them. */
const FIRST_WEIGHTS = "5e0695f243ff4cf847f297226c853e2c";

/** A finding's weight is in the name of its index, so other weights need other indexes. */
export async function reindexFindings({
  ledger,
  keyStore,
}: Context): Promise<void> {
  const weights = shortHash(JSON.stringify(WEIGHTS));
  const stored = (await ledger.get(filedBy, "weights")) ?? FIRST_WEIGHTS;
  if (stored === weights) return;
  await rebuild(ledger, { keyStore });
  await ledger.transact(async (tx) => tx.put(filedBy, "weights", weights));
}
