// May this call run? HTTP, the queue, the hook and the proxy all get their answer here, and every
// way to a yes is one of the steps below. The code is pure: it reads nothing and stores nothing.

import { callsLeft, usesOf } from "../grants/grant.ts";
import { isHold } from "../holds/allowed-call.ts";
import {
  answerOfHold,
  answerOfVerdict,
  answerToOriginal,
} from "../holds/answer.ts";
import { asOf } from "../holds/deadlines.ts";
import { eventsOf, newHold } from "../holds/events.ts";
import { isOpen } from "../holds/hold.ts";
import { PAUSE_RULE } from "../holds/pauses.ts";
import { blockHold } from "../holds/refresh.ts";
import { mayBeIncomplete } from "../holds/rejection.ts";
import { Refusal } from "../refusal.ts";
import { openingOf } from "./open.ts";
import { refreshedHold, stillAnswers, verdictWithLimits } from "./refresh.ts";
import { isCopyOfRejected, isRejected, similarRejected } from "./rejections.ts";
import {
  canRun,
  recordAllowedCall,
  releaseHold,
  releaseOf,
} from "./release.ts";
import { repeatEarlierYes } from "./repeat.ts";
import type { Decision, Environment, Input, State } from "./state.ts";
import { grantsFor } from "./verdict/judge.ts";

export function decide(state: State, environment: Environment) {
  const { now, newId, deskUrl } = environment;
  // The spread comes last because Node 20 is slow to add fields to a copy.
  const loaded = { now, newId, deskUrl, ...state };
  const earlierYes = repeatEarlierYes(loaded);
  // A request that gets its yes again was counted against its limits the first time.
  const verdict = earlierYes ? state.verdict : verdictWithLimits(state, now);
  const { hold, events } = refreshedHold(loaded, verdict);
  const input = { ...loaded, verdict, hold };

  // The first step that applies gives the answer.
  const decision =
    block(input) ??
    earlierYes ??
    useApproval(input) ??
    allowByRule(input) ??
    allowByGrant(input) ??
    answerFromHold(input) ??
    openHold(input);

  if (decision instanceof Refusal) return { verdict, answer: decision, events };
  const { answer } = decision;
  return { verdict, answer, events: [...events, ...decision.events] };
}

/**
 * A block, by the policy or a pause, ends the call's open hold. It also makes every earlier yes
 * unrepeatable, so that lifting the block does not bring one back.
 */
function block(input: Input): Decision | Refusal | undefined {
  const { verdict, hold, earlier, request, now } = input;
  if (verdict.verdict !== "block") return undefined;
  // A runtime waits for a decision on each job, so a blocked job is stored as a hold that has ended.
  if (request.queue && !hold) return openHold(input);

  const events: Decision["events"] = [];
  const others = earlier.filter(({ id }) => id !== hold?.id);
  for (const record of hold ? [hold, ...others] : others) {
    if (isHold(record)) {
      const changes = blockHold(asOf(record, now), verdict.reason);
      events.push(...eventsOf(record, changes, now));
    } else if (record.key && !record.outcome) {
      // This event means that the allowed call's yes may not be repeated.
      events.push({ type: "call.sealed", at: now, id: record.id });
    }
  }
  const answer = { ...answerOfVerdict(verdict), execution_id: request.holdId };
  return { answer, events };
}

/** Releases a call that people have approved, which uses the approval up. */
function useApproval(input: Input): Decision | undefined {
  const { hold, request, deskUrl } = input;
  if (hold?.state.status !== "approved") return undefined;
  // If only an edited call was approved, a caller that would run the original is refused.
  if (!canRun(hold, request))
    return { answer: answerToOriginal(hold, deskUrl), events: [] };
  const use = { type: "hold.used", ...releaseOf(input) } as const;
  const { answer, events } = releaseHold(input, hold, use);
  return { answer: { ...answer, status: "approved" }, events };
}

/** Lets a call run under an allow rule, unless a person has said no to it. */
function allowByRule(input: Input): Decision | undefined {
  const { verdict, hold, charges, request, now } = input;
  if (verdict.verdict !== "allow" || isJobTooLate(input)) return undefined;
  if (isRejected(input) || isCopyOfRejected(input)) return undefined;
  if (request.holdId && !mayRuleReleaseNamedHold(input)) return undefined;
  const pending = hold?.state.status === "pending" ? hold : undefined;
  // This is the usual case, and the only yes that stores nothing in the ledger.
  if (!pending && !verdict.limited && !request.queue)
    return { answer: answerOfVerdict(verdict), events: [] };

  // A pending hold has to end, or someone could deny its card after the call had run.
  const { reason, policy } = verdict;
  const { answer, events } = pending
    ? releaseHold(input, pending, {
        type: "hold.allowed",
        reason,
        policy,
        ...releaseOf(input),
      })
    : recordAllowedCall(input);
  const call = pending?.id ?? input.newId;
  for (const charge of charges)
    events.push({ type: "limit.spent", at: now, call, ...charge });
  return { answer, events };
}

/** The policy answers a job only as it arrives, and only if it has not waited on the queue past its expiry. */
function isJobTooLate({ request, now }: Input): boolean {
  const { queue, holdId, expiresAt = Infinity } = request;
  return queue !== undefined && (holdId !== undefined || expiresAt <= now);
}

/**
 * A request with an `execution_id` is waiting for that hold. Even if a rule now allows the call, a
 * person must decide it, unless it was held only because of a pause.
 */
function mayRuleReleaseNamedHold({ hold, verdict }: Input): boolean {
  if (hold?.state.status === "pending")
    return hold.ruling.reason.rule === PAUSE_RULE;
  // Another request that waited on this hold was released first. A limit was charged for that one only.
  return hold?.state.status === "allowed" && !verdict.limited;
}

/** Lets a call run under grants, unless it is already held, or it or a similar call was rejected. */
function allowByGrant(input: Input): Decision | undefined {
  const { verdict, hold, request, now } = input;
  const inForce = input.grants
    .filter(({ grant, lapse }) => !lapse && callsLeft(grant) > 0)
    .map(({ grant }) => grant)
    .filter(({ until }) => now < until);
  const grants = grantsFor(verdict, inForce);
  if (!grants || request.holdId || (hold && isOpen(hold))) return undefined;
  if (isJobTooLate(input)) return undefined;
  const mayBeRejected =
    input.isHistoryUnreadable ||
    mayBeIncomplete(input.rejections) ||
    isRejected(input) ||
    similarRejected(input, verdict.offer).length > 0;
  if (mayBeRejected) return undefined;
  const { answer, events } = recordAllowedCall(input, grants);
  const uses = grants.flatMap((grant) => usesOf(grant, [input.newId], now));
  return { answer, events: [...events, ...uses] };
}

/** Says that the call is still pending, was just denied or has just run. This is never a yes. */
function answerFromHold(input: Input): Decision | undefined {
  const { hold, request, now, deskUrl } = input;
  if (!hold || !stillAnswers(hold, request, now)) return undefined;
  const answer = answerOfHold(hold, deskUrl);
  if ("use" in hold.state) answer.status = "already_used";
  return { answer, events: [] };
}

function openHold(input: Input): Decision | Refusal {
  const { request, verdict, now, newId, deskUrl } = input;
  if (!request.queue && (request.expiresAt ?? Infinity) <= now)
    return new Refusal("invalid", "expires_at has passed. Give a later time.");
  if (request.unlessHeld)
    return new Refusal(
      "conflict",
      "The call would be held. Send it again without unless_held.",
    );
  const type = verdict.verdict === "block" ? "job.blocked" : "hold.opened";
  const event = { type, ...openingOf(input), hold: newId, at: now } as const;
  return { answer: answerOfHold(newHold(event), deskUrl), events: [event] };
}
