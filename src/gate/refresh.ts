// Brings a request's verdict and its hold up to date, before the steps of `decide` look at them.

import { asOf, timeOut } from "../holds/deadlines.ts";
import { applyChanges, eventsOf, type HoldChange } from "../holds/events.ts";
import type { Hold, StoredVerdict } from "../holds/hold.ts";
import { REPEAT_WINDOW_MS } from "../holds/hold.ts";
import type { ActivePause } from "../holds/pauses.ts";
import { changesDue } from "../holds/refresh.ts";
import { unrecordedUntil } from "../holds/rewind.ts";
import { hurry } from "../holds/urgency.ts";
import { TERMINAL } from "../team/actor.ts";
import type { GateEvent, IncomingCall, Input, State } from "./state.ts";
import { recheckEdit } from "./verdict/edited.ts";
import { type Judged, judge, QUEUE_RULE, toStore } from "./verdict/judge.ts";

/** Whether the latest hold of a scope answers this request. If not, asking again opens a new hold. */
export function stillAnswers(
  { state }: Hold,
  request: IncomingCall,
  now: number,
): boolean {
  if (request.holdId) return true;
  switch (state.status) {
    case "pending":
    case "approved":
      return true;
    case "used":
    case "succeeded":
      return !request.again && now < state.use.at + REPEAT_WINDOW_MS;
    case "denied":
      // Esc is a no too. Someone who pressed it and then says "go ahead" is asked again.
      if (request.atTerminal && state.denial.surface === TERMINAL) return false;
      return now < state.denial.at + REPEAT_WINDOW_MS;
    case "allowed":
    case "failed":
    case "lapsed":
    case "expired":
    case "cancelled":
    case "blocked":
      return false;
  }
}

/** An agent's own prompt is judged like a job whose runtime has chosen to ask. A pause asks already. */
export function runtimeOf(request: IncomingCall, pause?: ActivePause) {
  return request.queue ?? (request.isPrompted && !pause ? {} : undefined);
}

/** Judges a call under a limit again, now that it is known what has been spent. */
export function verdictWithLimits(state: State, now: number): Judged {
  const { request, policy, verdict, hold, usages, pauses } = state;
  if (!verdict.limited) return verdict;
  const isHeld = hold && stillAnswers(asOf(hold, now), request, now);
  return judge(request.call, {
    policy,
    pause: verdict.pause,
    queue: runtimeOf(request, verdict.pause),
    spending: { usages, now, unrecordedUntil: unrecordedUntil(pauses.rewind) },
    heldFor: isHeld ? hold.ruling.reason : undefined,
  });
}

/**
 * The rule that an open hold moves to. Undefined if no rule asks about the call any more: it then
 * keeps its old one.
 */
export function newRulingOf(verdict: Judged): StoredVerdict | undefined {
  const isAsked =
    verdict.verdict === "ask" && verdict.reason.rule !== QUEUE_RULE;
  return isAsked ? toStore(verdict) : undefined;
}

/**
 * Applies the clock, the policy, the team and the pauses to the request's hold. That can take an
 * approval away, but never give one.
 */
export function refreshedHold(input: Input, verdict: Judged) {
  const { request, hold: stored, snapshot, policy, now } = input;
  if (!stored || !snapshot) return { events: [] };
  let hold = stored;
  const events: GateEvent[] = [];
  const apply = (changes: HoldChange[]) => {
    hold = applyChanges(hold, changes, now);
    events.push(...eventsOf(hold, changes, now));
  };
  if (verdict.verdict === "block") {
    apply(timeOut(hold, now));
  } else {
    apply(hurry(hold, request, now));
    const isPrompted = request.isPrompted && verdict.isAllowPassedOver;
    const ruling = isPrompted ? undefined : newRulingOf(verdict);
    apply(changesDue(hold, { ...snapshot, now }, ruling));
    apply(recheckEdit(hold, request.call, { policy, team: snapshot.team }));
  }
  if (hold.unheard) apply([{ type: "hold.heard" }]);
  return { hold, events };
}
