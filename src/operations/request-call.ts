import { type Answer, answerOfHold, answerOfVerdict } from "../calls/answer.ts";
import type { Call } from "../calls/call.ts";
import {
  type Ask,
  block,
  collect,
  isReplay,
  shortenTo,
  stillAnswers,
} from "../calls/collect.ts";
import type { Hold } from "../calls/hold.ts";
import { underPauses } from "../calls/pauses.ts";
import type { CallRequest } from "../calls/request.ts";
import { scopeOf } from "../calls/scope.ts";
import { shortHash } from "../hash.ts";
import type { Transaction } from "../ledger/transaction.ts";
import { scopes, uses } from "../ledger/views.ts";
import { Refusal } from "../refusal.ts";
import type { Actor } from "../team/actor.ts";
import type { Desk } from "./desk.ts";
import { HoldDraft, noSuchHold, pausesIn } from "./hold-draft.ts";
import { type Agent, asAgent } from "./identify.ts";
import { type Judged, judge, requesterNamed, rulingOf } from "./judge.ts";
import { openHold } from "./open-hold.ts";

function callOf(desk: Desk, agent: Agent, request: CallRequest): Call {
  const { connector, action, account, args, risk } = request;
  const requester = agent.relay
    ? requesterNamed(desk.config.team, request.requester)
    : agent.for;
  return {
    agent: agent.name,
    requester,
    connector,
    action,
    account,
    args,
    risk,
  };
}

function askOf(call: Call, request: CallRequest, key: string | undefined): Ask {
  const scope = scopeOf(call);
  return {
    call,
    scope,
    session: request.session,
    context: request.approval_context,
    expiresAt: request.expires_at,
    again: request.again,
    key: key && shortHash(`${scope} ${key}`),
  };
}

/** The holds that a request can concern. One draft serves where two are the same hold. */
async function holdsFor(desk: Desk, tx: Transaction, ask: Ask, named?: string) {
  const [latestId, keyedId] = await Promise.all([
    tx.get(scopes, ask.scope),
    ask.key && tx.get(uses, ask.key),
  ]);
  const drafts = new Map<string | undefined, HoldDraft>();
  for (const id of new Set([named, latestId, keyedId])) {
    if (id) drafts.set(id, await HoldDraft.load(desk, tx, id));
  }
  const hold = drafts.get(named)?.hold;
  if (hold && hold.agent !== ask.call.agent) throw noSuchHold();
  if (hold && hold.scope !== ask.scope) {
    throw new Refusal(
      "invalid",
      "execution_id names a hold of another call. Repeat the call exactly, or leave execution_id out.",
    );
  }
  return {
    all: [...drafts.values()],
    deciding: drafts.get(named ?? latestId),
    keyed: drafts.get(named ?? keyedId),
  };
}

function answerOf(desk: Desk, hold: Hold, isReleased: boolean): Answer {
  const answer = answerOfHold(hold, desk.url);
  if (isReleased) return { ...answer, status: "approved" };
  return "use" in hold.state ? { ...answer, status: "already_used" } : answer;
}

async function settle(
  desk: Desk,
  tx: Transaction,
  ask: Ask,
  judged: Judged,
  named: string | undefined,
): Promise<Answer | Refusal> {
  const { all, deciding, keyed } = await holdsFor(desk, tx, ask, named);
  const ruling = rulingOf(judged);
  if (judged.verdict === "block") {
    for (const draft of all) {
      await draft.catchUp();
      await draft.apply(block(draft.hold, ruling));
    }
    return { ...answerOfVerdict(judged), execution_id: named };
  }
  if (keyed && isReplay(keyed.hold, ask, keyed.moment)) {
    return answerOf(desk, keyed.hold, true);
  }

  if (deciding) {
    const { moment } = deciding;
    await deciding.apply(shortenTo(deciding.hold, ask.expiresAt));
    // A named hold whose call is now allowed keeps the rule that held it.
    await deciding.catchUp(judged.verdict === "ask" ? ruling : undefined);
    if (named || stillAnswers(deciding.hold, ask, moment.now)) {
      const use = collect(deciding.hold, moment, ask.key);
      await deciding.apply(use);
      return answerOf(desk, deciding.hold, use.length > 0);
    }
  }
  if ((ask.expiresAt ?? Infinity) <= desk.now()) {
    return new Refusal("invalid", "expires_at has passed. Give a later time.");
  }
  const hold = openHold(desk, tx, ask, ruling, { previous: deciding?.hold });
  return answerOf(desk, hold, false);
}

/** May this call run? Only `allowed` and `approved` mean yes, and `approved` is given once. */
export async function requestCall(
  desk: Desk,
  actor: Actor,
  request: CallRequest,
  idempotencyKey?: string,
): Promise<Answer> {
  const named = request.execution_id;
  const { call, judged, answer } = await desk.ledger.transact(async (tx) => {
    const [agent, pauses] = await Promise.all([
      asAgent(desk, actor, tx),
      pausesIn(tx),
    ]);
    const call = callOf(desk, agent, request);
    const judged = underPauses(judge(desk, call), pauses, call, desk.now());
    const answer =
      judged.verdict === "allow" && !named
        ? answerOfVerdict(judged)
        : await settle(
            desk,
            tx,
            askOf(call, request, idempotencyKey),
            judged,
            named,
          );
    return answer instanceof Refusal ? answer : { call, judged, answer };
  });
  if (answer.status === "allowed" || judged.verdict === "block") {
    desk.callLog.add(call, judged, request.session, desk.now());
  }
  return answer;
}
