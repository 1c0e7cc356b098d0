// Keeps the latest denials of each agent's use of a tool, and reads them for the gate.
import { isDeepStrictEqual } from "node:util";
import type { Call } from "../../calls/call.ts";
import { maskNames } from "../../calls/masking.ts";
import {
  type Denial,
  type DeniedCall,
  deniedLike,
  mayBeIncomplete,
  recentDenials,
  withApproval,
  withDenial,
} from "../../gate/rejections.ts";
import type { Hold } from "../../holds/hold.ts";
import type { Records } from "../../ledger/ledger.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { ifReadable, sideTable } from "../../ledger/views/table.ts";
import { holdArgs, holds } from "../../ledger/views/views.ts";
import { shortHash } from "../../text/hash.ts";
import type { Context } from "../context.ts";

export const rejections = sideTable<Denial[]>("denials", "optional");

/** `call` has its names masked, as a hold has. */
function keyOf(call: Omit<Call, "args">): string {
  const { agent, requester, connector, action, account } = call;
  return shortHash(
    JSON.stringify([agent, requester, connector, action, account]),
  );
}

export async function noteDenial(tx: Transaction, hold: Hold, at: number) {
  const known = (await tx.get(rejections, keyOf(hold))) ?? [];
  tx.put(rejections, keyOf(hold), withDenial(known, hold, at));
}

export async function liftDenials(tx: Transaction, hold: Hold) {
  const known = (await tx.get(rejections, keyOf(hold))) ?? [];
  const left = withApproval(known, hold);
  if (!isDeepStrictEqual(left, known)) tx.put(rejections, keyOf(hold), left);
}

export async function denialsOf(
  context: Context,
  records: Records,
  call: Call,
) {
  const known = await records.get(rejections, keyOf(maskNames(call)));
  return recentDenials(known, context.now());
}

/** Those that were not approved since. A new denial changes the list, so only that needs a transaction's guard. */
export async function deniedCallsOf({ ledger }: Context, recent: Denial[]) {
  const read = async ({ hold: id, at }: Denial): Promise<DeniedCall[]> => {
    const [hold, args = {}] = await Promise.all([
      ledger.get(ifReadable(holds), id),
      ledger.get(ifReadable(holdArgs), id),
    ]);
    return hold ? [{ at, hold, args }] : [];
  };
  const standing = recent.filter((one) => one.approvedSince !== "here");
  return (await Promise.all(standing.map(read))).flat();
}

/** Those of these holds, which are all of one kind, that no recent denial keeps from a grant. */
export async function unlikeDenied(
  context: Context,
  records: Records,
  alike: Hold[],
): Promise<Hold[]> {
  const [first] = alike;
  if (!first) return [];
  const known = await records.get(rejections, keyOf(first));
  const recent = recentDenials(known, context.now());
  if (recent.length === 0) return alike;
  if (mayBeIncomplete(recent)) return [];
  const denied = await deniedCallsOf(context, recent);
  const unlike = async (hold: Hold) => {
    const args = (await context.ledger.get(holdArgs, hold.id)) ?? {};
    const call = { ...hold, args };
    const { policy } = context.config;
    const like = deniedLike(policy, call, denied, hold.ruling.offer);
    return like.length > 0 ? [] : [hold];
  };
  return (await Promise.all(alike.map(unlike))).flat();
}
