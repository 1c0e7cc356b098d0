// A grant rests on the approval that it was made with, so it ends when a person takes that back.
import { endOf, isMadeFrom, isRevocable } from "../../grants/grant.ts";
import type { Hold } from "../../holds/hold.ts";
import { grants, OPEN_GRANTS } from "../../ledger/grant-views.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import type { Act } from "../../team/actor.ts";
import type { Context } from "../context.ts";

/** `hold` is as it stood before it was denied or its decision was undone. */
export async function endGrantsMadeFrom(
  { ledger }: Context,
  tx: Transaction,
  hold: Hold,
  by: Act,
): Promise<void> {
  // A pause or a recount may have reopened the hold, which then no longer names its grant.
  const open = await ledger.getMany(grants, await ledger.ids(OPEN_GRANTS));
  const ids = open.filter((one) => isMadeFrom(one, hold)).map(({ id }) => id);
  // One that is used up is no longer open, but calls that it released may be uncollected.
  const made = "approval" in hold.state && hold.state.approval.made;
  for (const id of new Set(made ? [...ids, made.id] : ids)) {
    const grant = await tx.get(grants, id);
    if (grant && isRevocable(grant))
      tx.emit(endOf(grant, "revoked", by.at, by));
  }
}
