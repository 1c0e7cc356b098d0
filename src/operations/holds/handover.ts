// One call can meet two gates: an agent's hook, then `desk mcp` in front of the server. The hook's yes
// is handed over, once, so that it makes one card. A handover that is lost only means a second card.
import type { Call } from "../../calls/call.ts";
import { withEdits } from "../../calls/edit.ts";
import { scopeOf } from "../../calls/scope.ts";
import { type Answer, answerOfHold } from "../../holds/answer.ts";
import type { StoredVerdict } from "../../holds/hold.ts";
import type { IncomingCall } from "../../holds/open.ts";
import { answerOfPass, isRepeatable } from "../../holds/pass.ts";
import { isVoided } from "../../holds/pauses.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { holds, passes } from "../../ledger/views.ts";
import type { Reason, Terms } from "../../policy/verdict.ts";
import { DAY, MINUTE } from "../../time/duration.ts";
import type { Judged } from "../../verdict/judge.ts";
import { grantsNow } from "../access/grant-standing.ts";
import type { Context } from "../context.ts";
import { pausesIn } from "./draft.ts";

/** Long enough for the agent's own prompt, which may come between the two. */
const OPEN_FOR = 5 * MINUTE;

/** A proxy does not know the workspace. Taking a yes is no event, so an offer ends with the Redis that could forget it. */
const offerKey = ({ ledger }: Context, call: Call) =>
  `desk:handover:${ledger.keeper?.server ?? ""}:${scopeOf({ ...call, workspace: undefined })}`;

export async function handOver(
  context: Context,
  call: Call,
  { execution_id: id, edits }: Answer,
) {
  if (!id) return;
  const key = offerKey(context, { ...call, args: withEdits(call.args, edits) });
  await context.ledger.redis.set(key, id, "PX", OPEN_FOR).catch((error) => {
    // The approval is spent by now, so its answer must still go out.
    context.log.warn({ err: error }, "A yes was not handed over");
  });
}

/** A yes does not outlive a later no to the same hook. */
export async function withdrawHandover(context: Context, call: Call) {
  // The block must go out even if this fails.
  await context.ledger.redis.del(offerKey(context, call)).catch(() => {});
}

const decidersOf = ({ approvers, quorum, selfApprove }: Terms) =>
  JSON.stringify([approvers, quorum, selfApprove]);

const isSameRule = (a: Reason, b: Reason) =>
  a.file === b.file && a.line === b.line;

/** Whether the hook was judged by the limit that the proxy meets, so that the call is counted already. */
function metLimit(
  ruling: Pick<StoredVerdict, "reason" | "policy">,
  judged: Judged,
) {
  return (
    ruling.policy === judged.policy && isSameRule(ruling.reason, judged.reason)
  );
}

/** Whether these grants still hold, and could cover the call as the proxy sees it. */
async function grantsStand(
  context: Context,
  tx: Transaction,
  ids: string[],
  judged: Judged,
): Promise<boolean> {
  const found = await grantsNow(context, tx, ids);
  return (
    !judged.pause &&
    found.length === ids.length &&
    found.every(
      ({ grant, lapse }) => !lapse && grant.offer.rule === judged.offer?.rule,
    )
  );
}

/**
 * The yes, if its call has not ended and the proxy's own verdict asks for no more than was given.
 * The proxy knows the server's annotations, so it may meet a rule that the hook did not.
 * A call that it allows comes here only if its rule has a limit.
 */
async function standingYes(
  context: Context,
  tx: Transaction,
  id: string,
  judged: Judged,
): Promise<Answer | undefined> {
  const now = context.now();
  const [hold, pass, pauses] = await Promise.all([
    tx.get(holds, id),
    tx.get(passes, id),
    pausesIn(tx),
  ]);
  if (pass) {
    const ids = pass.grants?.map((grant) => grant.id);
    const fits = ids
      ? await grantsStand(context, tx, ids, judged)
      : judged.verdict === "allow" && metLimit(pass.ruling, judged);
    return fits && isRepeatable(pass, pauses, now)
      ? answerOfPass(pass)
      : undefined;
  }
  if (hold?.state.status !== "used") return undefined;
  const { at, key, pausesSeen } = hold.state.use;
  const { under } = hold.state.approval;
  const stands =
    // A block seals a use by taking its key.
    key !== undefined &&
    now < at + OPEN_FOR &&
    !isVoided(pauses, pausesSeen, hold) &&
    (!under || (await grantsStand(context, tx, [under], judged))) &&
    (judged.verdict === "allow"
      ? metLimit(hold.ruling, judged)
      : decidersOf(judged.terms) === decidersOf(hold.ruling.terms));
  if (!stands) return undefined;
  // Any edits are in the arguments already.
  return {
    ...answerOfHold(hold, context.url),
    status: "approved",
    edits: undefined,
  };
}

/** Only the first Idempotency-Key to come gets it. */
export async function takeOver(
  context: Context,
  tx: Transaction,
  { call, key }: IncomingCall,
  judged: Judged,
): Promise<Answer | undefined> {
  if (!key || judged.verdict === "block") return undefined;
  const { redis } = context.ledger;
  const id = await redis.get(offerKey(context, call));
  const yes = id && (await standingYes(context, tx, id, judged));
  if (!yes) return undefined;
  const taken = `desk:handover:taken:${id}`;
  await redis.set(taken, key, "PX", DAY, "NX");
  return (await redis.get(taken)) === key ? yes : undefined;
}
