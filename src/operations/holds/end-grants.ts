// A grant rests on the approval that it was made with, so it ends when a person takes that back.
import { endOf, isMadeFrom, isRevocable } from "../../grants/grant.ts";
import type { Hold } from "../../holds/hold.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import {
  grantOrigins,
  grants,
  OPEN_GRANTS,
} from "../../ledger/views/grants.ts";
import { ifReadable } from "../../ledger/views/table.ts";
import type { Act } from "../../team/actor.ts";

async function candidatesFor(tx: Transaction, hold: Hold): Promise<string[]> {
  if (hold.digest) {
    const made = await tx.get(grantOrigins, hold.digest);
    return made?.map(({ id }) => id) ?? [];
  }
  // A hold from ledger format 2 has no digest, and names its grant only while it is approved.
  const made = "approval" in hold.state && hold.state.approval.made;
  return made ? [made.id] : tx.ids(OPEN_GRANTS);
}

/** `hold` is as it stood before it was denied or its decision was undone. */
export async function endGrantsMadeFrom(tx: Transaction, hold: Hold, by: Act) {
  for (const id of await candidatesFor(tx, hold)) {
    const grant = await tx.get(ifReadable(grants), id);
    if (grant && isMadeFrom(grant, hold) && isRevocable(grant))
      tx.emit(endOf(grant, "revoked", by.at, by));
  }
}
