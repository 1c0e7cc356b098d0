// The one rule for giving a yes again: to the request that lost its answer, or to a proxy behind the
// hook that had it, so that a call which meets both gates makes one card.

import {
  type AllowedCall,
  answerOfAllowedCall,
} from "../holds/allowed-call.ts";
import { type Answer, answerOfHold } from "../holds/answer.ts";
import { canRun } from "../holds/collect.ts";
import type { Hold, StoredVerdict, Use } from "../holds/hold.ts";
import { REPEAT_WINDOW_MS } from "../holds/hold.ts";
import type { IncomingCall } from "../holds/open.ts";
import { isVoided } from "../holds/pauses.ts";
import type { Terms } from "../policy/verdict.ts";
import { MINUTE } from "../time/duration.ts";
import { isRefused } from "./refusal.ts";
import { isDeniedSince } from "./rejections.ts";
import type { Repeat, State } from "./state.ts";
import { isBlockedAsEdited } from "./verdict/edited.ts";

/** Long enough for the agent's own prompt, which may come between the hook and the proxy. */
const HANDED_OVER_FOR = 5 * MINUTE;

type Ground =
  | { by: "people"; hold: Hold }
  | { by: "grants"; ids: string[] }
  | { by: "rule" };

/** A yes that was given, and whose call has not been reported as over. */
export interface Yes extends Use {
  id: string;
  ground: Ground;
  ruling: Pick<StoredVerdict, "reason" | "policy">;
}

export function yesOf(record: Hold | AllowedCall): Yes | undefined {
  const { id, ruling } = record;
  if (!("state" in record)) {
    if (record.outcome) return undefined;
    const { at, key, pausesSeen, denialsSeen } = record;
    const ids = record.grants?.map((grant) => grant.id);
    const ground: Ground = ids ? { by: "grants", ids } : { by: "rule" };
    return { id, at, key, pausesSeen, denialsSeen, ground, ruling };
  }
  const { state } = record;
  if (state.status === "allowed" && !state.outcome)
    return { id, ...state.use, ground: { by: "rule" }, ruling: state.ruling };
  if (state.status !== "used") return undefined;
  const { under } = state.approval;
  const ground: Ground = under
    ? { by: "grants", ids: [under] }
    : { by: "people", hold: record };
  return { id, ...state.use, ground, ruling };
}

function groundStands(ground: Ground, state: State, request: IncomingCall) {
  const { verdict, grants, policy } = state;
  switch (ground.by) {
    case "people":
      return !isBlockedAsEdited(ground.hold, request.call, policy);
    case "rule":
      return verdict.verdict === "allow";
    case "grants":
      return ground.ids.every((id) =>
        grants.some(
          ({ grant, lapse }) =>
            grant.id === id &&
            !lapse &&
            grant.offer.rule === verdict.offer?.rule,
        ),
      );
  }
}

/** Nobody has said no since, and what the yes rested on still holds. */
function stillStands(yes: Yes, state: State, request: IncomingCall): boolean {
  return (
    yes.key !== undefined &&
    !isVoided(state.pauses, yes.pausesSeen, request.call) &&
    !isDeniedSince(state.denials, request.digest, yes.denialsSeen) &&
    groundStands(yes.ground, state, request)
  );
}

function isRetry(yes: Yes, request: IncomingCall, now: number): boolean {
  const { ground } = yes;
  return (
    yes.key === request.key &&
    now < yes.at + REPEAT_WINDOW_MS &&
    (ground.by !== "people" || canRun(ground.hold, request))
  );
}

const decidersOf = ({ approvers, quorum, selfApprove }: Terms) =>
  JSON.stringify([approvers, quorum, selfApprove]);

/** A proxy knows the server's annotations and no workspace, so it may meet a rule that the hook did not. */
function asksNoMore({ ground, ruling }: Yes, { verdict }: State): boolean {
  if (ground.by === "grants") return true;
  if (verdict.verdict === "ask" && ground.by === "people")
    return decidersOf(verdict.terms) === decidersOf(ground.hold.ruling.terms);
  // Under the same rule, the hook's call has been counted against the limit already.
  return (
    ruling.policy === verdict.policy &&
    ruling.reason.file === verdict.reason.file &&
    ruling.reason.line === verdict.reason.line
  );
}

function isTakeover(
  yes: Yes,
  state: State,
  request: IncomingCall,
  now: number,
): boolean {
  const { handover, hold } = state;
  return (
    request.takesOver === true &&
    request.key !== undefined &&
    handover?.id === yes.id &&
    (handover.takenBy ?? request.key) === request.key &&
    now < yes.at + HANDED_OVER_FOR &&
    asksNoMore(yes, state) &&
    (yes.ground.by === "people" || !isRefused(hold, state, request))
  );
}

/** The earlier yes that this request may have again, if there is one. */
export function findRepeat(
  state: State,
  request: IncomingCall,
  now: number,
): Repeat | undefined {
  for (const record of state.earlier) {
    const yes = yesOf(record);
    if (!yes || (request.named ?? yes.id) !== yes.id) continue;
    if (!stillStands(yes, state, request)) continue;
    if (isRetry(yes, request, now)) return { record, isTakenOver: false };
    if (isTakeover(yes, state, request, now))
      return { record, isTakenOver: true };
  }
  return undefined;
}

export function answerOfRepeat(repeat: Repeat, deskUrl: string): Answer {
  const { record, isTakenOver } = repeat;
  if (!("state" in record)) return answerOfAllowedCall(record);
  const answer = answerOfHold(record, deskUrl);
  return {
    ...answer,
    status: record.state.status === "used" ? "approved" : "allowed",
    // What reaches the proxy has any edits in its arguments already.
    edits: isTakenOver ? undefined : answer.edits,
  };
}
