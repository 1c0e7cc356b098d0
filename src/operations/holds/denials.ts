// Finds the denied call that a changed one is another try at.
import type { Call } from "../../calls/call.ts";
import { isAnotherTry } from "../../calls/likeness.ts";
import { maskArgs, maskNames } from "../../calls/masking.ts";
import type { Hold } from "../../holds/hold.ts";
import type { IncomingCall } from "../../holds/open.ts";
import { ifReadable, notes } from "../../ledger/table.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { holdArgs, holds } from "../../ledger/views.ts";
import { shortHash } from "../../text/hash.ts";
import { HOUR } from "../../time/duration.ts";
import type { Context } from "../context.ts";

const MOST_KEPT = 5;
const RETRY_WITHIN = 4 * HOUR;

/** The latest denials of each agent's use of a tool, newest first. */
export const denials = notes<{ hold: string; at: number }[]>(
  "denials",
  "optional",
);

function keyOf(call: Omit<Call, "args">): string {
  const { agent, requester, connector, action, account } = call;
  return shortHash(
    JSON.stringify([agent, requester, connector, action, account]),
  );
}

export async function noteDenial(tx: Transaction, hold: Hold, at: number) {
  const known = (await tx.get(denials, keyOf(hold))) ?? [];
  const others = known.filter((one) => one.hold !== hold.id);
  const latest = [{ hold: hold.id, at }, ...others].slice(0, MOST_KEPT);
  tx.note(denials, keyOf(hold), latest);
}

/** It reads outside the transaction, since no decision rests on the answer. */
export async function deniedBefore(
  { ledger, now }: Context,
  { call }: IncomingCall,
): Promise<Hold | undefined> {
  const known = (await ledger.get(denials, keyOf(maskNames(call)))) ?? [];
  const recent = known.filter(({ at }) => now() - at < RETRY_WITHIN);
  if (recent.length === 0) return undefined;
  const args = maskArgs(call.args);
  for (const { hold: id } of recent) {
    const [hold, earlier = {}] = await Promise.all([
      ledger.get(ifReadable(holds), id),
      ledger.get(ifReadable(holdArgs), id),
    ]);
    if (hold?.state.status === "denied" && isAnotherTry(earlier, args)) {
      return hold;
    }
  }
  return undefined;
}
