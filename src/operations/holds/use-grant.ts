import { callsLeft, type EndCause, type Grant } from "../../grants/grant.ts";
import type { Answer } from "../../holds/answer.ts";
import type { IncomingCall } from "../../holds/open.ts";
import { answerOfPass } from "../../holds/pass.ts";
import { grantKinds } from "../../ledger/grant-views.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import type { Act } from "../../team/actor.ts";
import { grantsFor, type Judged } from "../../verdict/judge.ts";
import { grantsNow } from "../access/grant-standing.ts";
import type { Context } from "../context.ts";
import { earlierPass, letPass, repeat } from "./pass.ts";

export function endGrant(
  tx: Transaction,
  { id, offer }: Grant,
  cause: EndCause,
  at: number,
  by?: Act,
): void {
  tx.emit({ type: "grant.ended", at, id, kind: offer.kind, cause, by });
}

/** Counts calls against a grant. The transaction has read it, so the count is exact. */
export function spend(
  tx: Transaction,
  grant: Grant,
  calls: string[],
  at: number,
): void {
  const { id, by } = grant;
  for (const call of calls) {
    tx.emit({ type: "grant.used", at, id, call, by: by.person });
  }
  if (calls.length >= callsLeft(grant)) endGrant(tx, grant, "count", at);
}

/** The answer that this same request lost, while the grants behind it hold. */
async function repeated(
  context: Context,
  tx: Transaction,
  incoming: IncomingCall,
): Promise<Answer | undefined> {
  const pass = await earlierPass(context, tx, incoming);
  if (!pass?.grants) return undefined;
  const ids = pass.grants.map(({ id }) => id);
  const used = await grantsNow(context, tx, ids);
  return used.some(({ lapse }) => lapse) ? undefined : answerOfPass(pass);
}

/** Lets an asked call run if grants cover it. One that no grant could cover reads nothing. */
export async function passOnGrant(
  context: Context,
  tx: Transaction,
  incoming: IncomingCall,
  judged: Judged,
): Promise<Answer | undefined> {
  if (!judged.offer || judged.pause) return undefined;
  const [again, ids = []] = await Promise.all([
    repeated(context, tx, incoming),
    tx.get(grantKinds, judged.offer.kind),
  ]);
  if (again) return repeat(context, tx, again);
  const inForce = (await grantsNow(context, tx, ids))
    .filter(({ grant, lapse }) => !lapse && callsLeft(grant) > 0)
    .map(({ grant }) => grant);
  const at = context.now();
  const used = grantsFor(judged, inForce);
  if (!used || used.some(({ until }) => at >= until)) return undefined;
  const grants = used.map(({ id, by }) => ({ id, by: by.person }));
  const answer = await letPass(context, tx, incoming, judged, { grants });
  const call = answer.execution_id as string;
  for (const grant of used) spend(tx, grant, [call], at);
  return answer;
}
