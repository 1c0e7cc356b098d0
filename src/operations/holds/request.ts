import type { Call } from "../../calls/call.ts";
import { withEdits } from "../../calls/edit.ts";
import type { CallRequest } from "../../calls/request.ts";
import { scopeOf } from "../../calls/scope.ts";
import { wasRefused } from "../../grants/cover.ts";
import {
  type Answer,
  answerOfHold,
  answerOfVerdict,
  answerToOriginal,
} from "../../holds/answer.ts";
import {
  block,
  canRun,
  collect,
  isReplay,
  shortenTo,
  stillAnswers,
} from "../../holds/collect.ts";
import type { Hold } from "../../holds/hold.ts";
import type { IncomingCall } from "../../holds/open.ts";
import { answerOfPass } from "../../holds/pass.ts";
import { pauseOf } from "../../holds/pauses.ts";
import { isOpen } from "../../holds/recount.ts";
import { type Transaction, UNREADABLE } from "../../ledger/transaction.ts";
import { scopes, uses } from "../../ledger/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { requesterNamed } from "../../team/team.ts";
import { shortHash } from "../../text/hash.ts";
import { judge, toStore } from "../../verdict/judge.ts";
import { type Agent, asAgent } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { HoldDraft, noSuchHold, pausesIn } from "./draft.ts";
import { reviewEdit } from "./edit.ts";
import { tellIfFull } from "./full.ts";
import { handOver, takeOver, withdrawHandover } from "./handover.ts";
import { passUnderLimits, type Weighed, weigh } from "./limits.ts";
import { openHold } from "./open.ts";
import { earlierPass, repeat } from "./pass.ts";
import { passOnGrant } from "./use-grant.ts";

const isYes = ({ status }: Answer) =>
  status === "allowed" || status === "approved";

/** May this call run? Only `allowed` and `approved` mean yes, and `approved` is given once. */
export async function requestCall(
  context: Context,
  actor: Actor,
  request: CallRequest,
  idempotencyKey?: string,
): Promise<Answer> {
  const named = request.execution_id;
  const { call, judged, answer } = await context.ledger
    .answerCall(
      async (tx) => {
        const [agent, pauses] = await Promise.all([
          asAgent(context, actor, tx),
          pausesIn(tx),
        ]);
        const call = callOf(context, agent, request);
        const pause = pauseOf(pauses, call, context.now());
        const circumstances = { policy: context.config.policy, pause };
        const first = judge(call, circumstances);
        const isAllowed = first.verdict === "allow" && !named;
        if (isAllowed && !first.limited) {
          return { call, judged: first, answer: answerOfVerdict(first) };
        }
        const incoming = incomingOf(call, request, idempotencyKey);
        const handed =
          request.takes_over &&
          !named &&
          (await takeOver(context, tx, incoming, first));
        if (handed)
          return { call, judged: first, answer: repeat(context, tx, handed) };
        const judged = await weigh(
          context,
          tx,
          incoming,
          first,
          circumstances,
          named,
        );
        // A repeat of the call that took the last of a limit is not over it. This is read
        // after the limit, so that a charge is never seen without its pass.
        const pass = isAllowed && (await earlierPass(context, tx, incoming));
        if (pass) {
          const answer = repeat(context, tx, answerOfPass(pass));
          return { call, judged: first, answer };
        }
        const answer = await settle(context, tx, incoming, judged, named);
        return answer instanceof Refusal ? answer : { call, judged, answer };
      },
      ({ answer }) => !answer.execution_id,
    )
    .catch((error) => tellIfFull(context, error));
  // A pass has an id, and is in the ledger already.
  const isUnstored = answer.status === "allowed" && !answer.execution_id;
  if (isUnstored || judged.verdict === "block") {
    context.callLog.add(call, judged, request.session, context.now());
  }
  if (judged.verdict === "block" && request.hands_over)
    await withdrawHandover(context, call);
  if (isYes(answer) && request.hands_over)
    await handOver(context, call, answer);
  if (!isYes(answer) || !request.accepts_edits) return answer;
  // The request is the only place where the real values of masked arguments are.
  return { ...answer, args: withEdits(call.args, answer.edits) };
}

function callOf(context: Context, agent: Agent, request: CallRequest): Call {
  const { connector, action, account, args, risk, workspace } = request;
  const requester = agent.relay
    ? requesterNamed(context.config.team, request.requester)
    : agent.for;
  return {
    agent: agent.name,
    requester,
    connector,
    action,
    account,
    args,
    risk,
    workspace,
  };
}

function incomingOf(
  call: Call,
  request: CallRequest,
  key: string | undefined,
): IncomingCall {
  const scope = scopeOf(call);
  return {
    call,
    scope,
    session: request.session,
    context: request.approval_context,
    expiresAt: request.expires_at,
    again: request.again,
    acceptsEdits: request.accepts_edits,
    key: key && shortHash(`${scope} ${key}`),
  };
}

/** Answers from the call's hold, and opens one if there is none. */
async function settle(
  context: Context,
  tx: Transaction,
  incoming: IncomingCall,
  judged: Weighed,
  named: string | undefined,
): Promise<Answer | Refusal> {
  const { all, deciding, keyed } = await holdsFor(context, tx, incoming, named);
  const ruling = toStore(judged);
  if (judged.verdict === "block") {
    for (const draft of all) {
      await draft.catchUp();
      await draft.apply(block(draft.hold, judged.reason));
    }
    return { ...answerOfVerdict(judged), execution_id: named };
  }
  if (keyed?.hold.state.status === "used")
    await reviewEdit(context, keyed, incoming.call);
  if (keyed && isReplay(keyed.hold, incoming, keyed.moment)) {
    return repeat(context, tx, answerOf(context, keyed.hold, true));
  }

  await deciding?.apply(shortenTo(deciding.hold, incoming.expiresAt));
  // A named hold whose call is now allowed keeps the rule that held it.
  await deciding?.catchUp(judged.verdict === "ask" ? ruling : undefined);
  if (deciding) await reviewEdit(context, deciding, incoming.call);
  // A call that is with a person, or that one refused, stays theirs to decide.
  const isTheirs =
    deciding && (named || isOpen(deciding.hold) || wasRefused(deciding.hold));
  // A refusal could be in the part of the archive that cannot be read.
  const passed =
    !isTheirs &&
    (await tx.find(scopes, incoming.scope)) !== UNREADABLE &&
    (await passOnGrant(context, tx, incoming, judged));
  if (passed) return passed;

  if (deciding) {
    const { moment } = deciding;
    if (named || stillAnswers(deciding.hold, incoming, moment.now)) {
      if (
        deciding.hold.state.status === "approved" &&
        !canRun(deciding.hold, incoming)
      )
        return answerToOriginal(deciding.hold, context.url);
      const use = collect(deciding.hold, moment, incoming.key);
      await deciding.apply(use);
      return answerOf(context, deciding.hold, use.length > 0);
    }
  }
  if (judged.charges) return passUnderLimits(context, tx, incoming, judged);
  if ((incoming.expiresAt ?? Infinity) <= context.now()) {
    return new Refusal("invalid", "expires_at has passed. Give a later time.");
  }
  const hold = await openHold(context, tx, incoming, ruling, {
    previous: deciding?.hold,
  });
  return answerOf(context, hold, false);
}

/** The holds that a request can concern. One draft serves where two are the same hold. */
async function holdsFor(
  context: Context,
  tx: Transaction,
  incoming: IncomingCall,
  named?: string,
) {
  const [latestId, keyedId] = await Promise.all([
    tx.get(scopes, incoming.scope),
    incoming.key && tx.get(uses, incoming.key),
  ]);
  const drafts = new Map<string | undefined, HoldDraft>();
  for (const id of new Set([named, latestId, keyedId])) {
    if (id) drafts.set(id, await HoldDraft.load(context, tx, id));
  }
  const hold = drafts.get(named)?.hold;
  if (hold && hold.agent !== incoming.call.agent) throw noSuchHold();
  if (hold && hold.scope !== incoming.scope) {
    throw new Refusal(
      "invalid",
      "execution_id names a hold of another call. Repeat the call exactly, or leave execution_id out.",
    );
  }
  return {
    all: [...drafts.values()],
    deciding: drafts.get(named ?? latestId),
    // The first try with this key may have used the approval since `uses` was read.
    keyed: drafts.get(named ?? keyedId ?? (incoming.key && latestId)),
  };
}

function answerOf(context: Context, hold: Hold, isReleased: boolean): Answer {
  const answer = answerOfHold(hold, context.url);
  if (isReleased) return { ...answer, status: "approved" };
  return "use" in hold.state ? { ...answer, status: "already_used" } : answer;
}
