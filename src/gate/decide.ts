// May this call run? HTTP, the queue, the hook and the proxy all get their answer here, and every way
// to a yes is one of the steps below. The function is pure: it reads nothing and stores nothing.
import { callsLeft, usesOf } from "../grants/grant.ts";
import {
  type Answer,
  answerOfHold,
  answerOfVerdict,
  answerToOriginal,
} from "../holds/answer.ts";
import { canRun, collect, stillAnswers } from "../holds/collect.ts";
import { newHold } from "../holds/events.ts";
import { isOpen } from "../holds/hold.ts";
import { type IncomingCall, open } from "../holds/open.ts";
import { PAUSE_RULE } from "../holds/pauses.ts";
import { displayFor } from "../policy/route.ts";
import { Refusal } from "../refusal.ts";
import { endForBlock } from "./block.ts";
import { catchUpWith, rulingOf } from "./catch-up.ts";
import { chargesFor, withLimitsCounted } from "./limits.ts";
import { isCopyOfRefused, isRefused, likeDenied } from "./refusal.ts";
import { mayBeIncomplete } from "./rejections.ts";
import { change, letPass, releaseOf } from "./release.ts";
import { answerOfRepeat, findRepeat } from "./repeat.ts";
import type { Case, Decision, Occasion, State, Step } from "./state.ts";
import { grantsFor } from "./verdict/judge.ts";

/** The order of precedence. The first step that applies gives the answer, and a new hold is the last resort. */
const PRECEDENCE: ((asked: Case) => Step | undefined)[] = [
  block,
  repeatEarlierYes,
  useApproval,
  allowByRule,
  allowByGrant,
  answerFromHold,
];

export function decide(
  state: State,
  request: IncomingCall,
  occasion: Occasion,
): Decision {
  const { now } = occasion;
  const repeat = findRepeat(state, request, now);
  // A repeat was counted against its limits the first time.
  const verdict = repeat
    ? state.verdict
    : withLimitsCounted(state, request, now);
  const { hold, events } = catchUpWith(state, request, verdict, now);
  const asked = { state, request, verdict, hold, repeat, ...occasion };

  let step: Step | undefined;
  for (const applicable of PRECEDENCE) step ??= applicable(asked);
  step ??= openHold(asked);
  return { verdict, answer: step.answer, events: [...events, ...step.events] };
}

/** A block, by the policy or a pause, ends the call's hold and any repeat of its earlier yes. */
function block(asked: Case): Step | undefined {
  const { verdict, request } = asked;
  if (verdict.verdict !== "block") return undefined;
  // A runtime waits for a decision on each job, so a blocked one is stored as a hold that has ended.
  if (request.queue && !asked.hold) return openHold(asked);
  const answer = { ...answerOfVerdict(verdict), execution_id: request.named };
  return { answer, events: endForBlock(asked) };
}

function repeatEarlierYes(asked: Case): Step | undefined {
  const { repeat, request, now, deskUrl } = asked;
  if (!repeat) return undefined;
  const { digest, key = "" } = request;
  const takenOver = repeat.isTakenOver ? { digest, key } : undefined;
  const { id } = repeat.record;
  return {
    answer: answerOfRepeat(repeat, deskUrl),
    events: [{ type: "call.repeated", at: now, id, takenOver }],
  };
}

function useApproval(asked: Case): Step | undefined {
  const { hold, request, deskUrl } = asked;
  if (hold?.state.status !== "approved") return undefined;
  if (!canRun(hold, request))
    return { answer: answerToOriginal(hold, deskUrl), events: [] };
  const use = collect(hold, releaseOf(asked));
  const { answer, events } = change(asked, hold, use);
  return { answer: { ...answer, status: "approved" }, events };
}

/** A request that names a hold waits for a person's word on it, unless only a pause held it. */
function followsPolicy({ hold, verdict }: Case): boolean {
  if (hold?.state.status === "pending")
    return hold.ruling.reason.rule === PAUSE_RULE;
  // Another request that waited on the same hold came first. Under a limit, that one has had its yes.
  return hold?.state.status === "allowed" && !verdict.limited;
}

/** No rule outweighs a person's no. A hold that nobody has decided ends, so its card cannot be denied after the call ran. */
function allowByRule(asked: Case): Step | undefined {
  const { verdict, hold, state, request, now } = asked;
  if (verdict.verdict !== "allow") return undefined;
  if (isRefused(hold, state, request) || isCopyOfRefused(state, request))
    return undefined;
  if (request.named && !followsPolicy(asked)) return undefined;
  const waiting = hold?.state.status === "pending" ? hold : undefined;
  if (!waiting && !verdict.limited)
    return { answer: answerOfVerdict(verdict), events: [] };

  const { reason, policy } = verdict;
  const { answer, events } = waiting
    ? change(asked, waiting, [
        { type: "hold.allowed", reason, policy, ...releaseOf(asked) },
      ])
    : letPass(asked);
  const call = waiting?.id ?? asked.newId;
  const spends = chargesFor(state, request).map(
    (charge) => ({ type: "limit.spent", at: now, call, ...charge }) as const,
  );
  return { answer, events: [...events, ...spends] };
}

/** A grant covers no call that is with a person, that one refused, or that is like one they refused lately. */
function allowByGrant(asked: Case): Step | undefined {
  const { verdict, hold, state, request, now } = asked;
  const inForce = state.grants
    .filter(({ grant, lapse }) => !lapse && callsLeft(grant) > 0)
    .map(({ grant }) => grant)
    .filter(({ until }) => now < until);
  const grants = grantsFor(verdict, inForce);
  if (!grants || request.named || (hold && isOpen(hold))) return undefined;
  const mayBeRefused =
    state.isHistoryUnreadable ||
    mayBeIncomplete(state.denials) ||
    isRefused(hold, state, request) ||
    likeDenied(state, request, verdict.offer).length > 0;
  if (mayBeRefused) return undefined;
  const { answer, events } = letPass(asked, grants);
  const uses = grants.flatMap((grant) => usesOf(grant, [asked.newId], now));
  return { answer, events: [...events, ...uses] };
}

/** The call still waits, or it was denied or has run a moment ago. None of these answers is a yes. */
function answerFromHold(asked: Case): Step | undefined {
  const { hold, request, now, deskUrl } = asked;
  if (!hold || !stillAnswers(hold, request, now)) return undefined;
  const answer: Answer = answerOfHold(hold, deskUrl);
  if ("use" in hold.state) answer.status = "already_used";
  return { answer, events: [] };
}

function openHold(asked: Case): Step {
  const { state, request, verdict, hold, now, newId, deskUrl } = asked;
  if (!request.queue && (request.expiresAt ?? Infinity) <= now) {
    const problem = "expires_at has passed. Give a later time.";
    return { answer: new Refusal("invalid", problem), events: [] };
  }
  const background = {
    previous: hold,
    twins: state.twins,
    isHistoryUnreadable: state.isHistoryUnreadable,
    denied: likeDenied(state, request),
    display: displayFor(state.policy, request.call),
  };
  const ruling = rulingOf(verdict);
  const { opening, args } = open(newId, request, ruling, background, now);
  const type = verdict.verdict === "block" ? "job.blocked" : "hold.opened";
  const birth = { type, opening, args, hold: newId, at: now } as const;
  return { answer: answerOfHold(newHold(birth), deskUrl), events: [birth] };
}
