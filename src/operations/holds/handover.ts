// One call can meet two gates: an agent's hook, then `desk mcp` in front of the server. The hook's yes
// is handed over, once, so that it makes one card. A handover that is lost only means a second card.
import type { Call } from "../../calls/call.ts";
import { withEdits } from "../../calls/edit.ts";
import { scopeOf } from "../../calls/scope.ts";
import { type Answer, answerOfHold } from "../../holds/answer.ts";
import type { IncomingCall } from "../../holds/open.ts";
import { answerOfPass, isRepeatable } from "../../holds/pass.ts";
import { isVoided } from "../../holds/pauses.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { holds, passes } from "../../ledger/views.ts";
import type { Terms } from "../../policy/verdict.ts";
import { DAY, MINUTE } from "../../time/duration.ts";
import type { Judged } from "../../verdict/judge.ts";
import type { Context } from "../context.ts";
import { pausesIn } from "./draft.ts";

/** Long enough for the agent's own prompt, which may come between the two. */
const OPEN_FOR = 5 * MINUTE;

/** A proxy does not know the workspace. */
const offerKey = (call: Call) =>
  `desk:handover:${scopeOf({ ...call, workspace: undefined })}`;

export async function handOver(
  context: Context,
  call: Call,
  { execution_id: id, edits }: Answer,
) {
  if (!id) return;
  const key = offerKey({ ...call, args: withEdits(call.args, edits) });
  await context.ledger.redis.set(key, id, "PX", OPEN_FOR).catch((error) => {
    // The approval is spent by now, so its answer must still go out.
    context.log.warn({ err: error }, "A yes was not handed over");
  });
}

const decidersOf = ({ approvers, quorum, selfApprove }: Terms) =>
  JSON.stringify([approvers, quorum, selfApprove]);

/** The yes, if its call has not ended and no other people would have to give it now. */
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
    // The proxy knows the server's annotations, so a rule that the hook did not meet may ask.
    const fits =
      judged.verdict === "allow" ||
      Boolean(pass.grants && judged.reason.line === pass.ruling.reason.line);
    return fits && isRepeatable(pass, pauses, now)
      ? answerOfPass(pass)
      : undefined;
  }
  if (hold?.state.status !== "used") return undefined;
  const { at, pausesSeen } = hold.state.use;
  const stands =
    now < at + OPEN_FOR &&
    !isVoided(pauses, pausesSeen, hold) &&
    (judged.verdict === "allow" ||
      decidersOf(judged.terms) === decidersOf(hold.ruling.terms));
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
  const id = await redis.get(offerKey(call));
  const yes = id && (await standingYes(context, tx, id, judged));
  if (!yes) return undefined;
  const taken = `desk:handover:taken:${id}`;
  await redis.set(taken, key, "PX", DAY, "NX");
  return (await redis.get(taken)) === key ? yes : undefined;
}
