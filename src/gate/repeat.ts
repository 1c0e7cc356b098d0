// When a yes may be given a second time. There are two cases: a request that lost its answer is
// retried with the same Idempotency-Key, or a proxy takes over the yes that a hook in front of it
// received, so that a call which meets both needs only one card.

import type { AllowedCall } from "../holds/allowed-call.ts";
import { answerOfAllowedCall, isHold } from "../holds/allowed-call.ts";
import type { Answer } from "../holds/answer.ts";
import { answerOfHold } from "../holds/answer.ts";
import type { Hold, StoredVerdict, Use } from "../holds/hold.ts";
import { REPEAT_WINDOW_MS } from "../holds/hold.ts";
import type { IncomingCall } from "../holds/open.ts";
import { isVoided } from "../holds/pauses.ts";
import { isRejectedSince } from "../holds/rejection.ts";
import type { Terms } from "../policy/verdict.ts";
import { MINUTE } from "../time/duration.ts";
import { isRejected } from "./rejections.ts";
import type { Repeat, State } from "./state.ts";
import { isBlockedAsEdited } from "./verdict/edited.ts";
import type { Judged } from "./verdict/judge.ts";

/** Long enough for the coding agent's own permission prompt, which may come between hook and proxy. */
const HANDOVER_WINDOW_MS = 5 * MINUTE;

/** What a yes was given under. */
type Basis =
  | { by: "people"; hold: Hold }
  | { by: "grants"; ids: string[] }
  | { by: "rule" };

/** A yes whose call has no reported outcome yet, whether it was a hold's or an allowed call's. */
interface Yes {
  use: Use;
  basis: Basis;
  ruling: Pick<StoredVerdict, "reason" | "policy">;
}

/** The earlier yes that this request may receive again, if there is one. */
export function findRepeat(
  state: State,
  request: IncomingCall,
  now: number,
): Repeat | undefined {
  for (const record of state.earlier) {
    if (request.named !== undefined && request.named !== record.id) continue;
    const yes = yesOf(record);
    if (!yes || !isStillValid(yes, state, request)) continue;
    if (isRetry(yes, request, now)) return { record, isTakenOver: false };
    if (
      state.handover?.id === record.id &&
      isTakeover(yes, state, request, now)
    )
      return { record, isTakenOver: true };
  }
  return undefined;
}

export function answerOfRepeat(repeat: Repeat, deskUrl: string): Answer {
  const { record, isTakenOver } = repeat;
  if (!isHold(record)) return answerOfAllowedCall(record);
  const answer = answerOfHold(record, deskUrl);
  return {
    ...answer,
    status: record.state.status === "used" ? "approved" : "allowed",
    // The call that reaches a proxy has the edits in its arguments already.
    edits: isTakenOver ? undefined : answer.edits,
  };
}

/** The ids of the grants that must still hold for this record's yes to be repeated. */
export function grantsBehind(record: Hold | AllowedCall): string[] {
  const basis = yesOf(record)?.basis;
  return basis?.by === "grants" ? basis.ids : [];
}

/** A caller that would run the original arguments must never be given an edited call's approval. */
export function canRun(hold: Hold, request: IncomingCall): boolean {
  return !hold.edited || request.acceptsEdits === true;
}

function yesOf(record: Hold | AllowedCall): Yes | undefined {
  const { ruling } = record;
  if (!isHold(record)) {
    if (record.outcome) return undefined;
    const ids = record.grants?.map((grant) => grant.id);
    const basis: Basis = ids ? { by: "grants", ids } : { by: "rule" };
    return { use: record, basis, ruling };
  }
  const { state } = record;
  if (state.status === "allowed" && !state.outcome)
    return { use: state.use, basis: { by: "rule" }, ruling: state.ruling };
  if (state.status !== "used") return undefined;
  const { under } = state.approval;
  const basis: Basis = under
    ? { by: "grants", ids: [under] }
    : { by: "people", hold: record };
  return { use: state.use, basis, ruling };
}

/** No block, pause or rejection has come since the yes, and what it was given under still holds. */
function isStillValid(
  { use, basis }: Yes,
  state: State,
  request: IncomingCall,
) {
  return (
    use.key !== undefined &&
    !isVoided(state.pauses, use.pausesSeen, request.call) &&
    !isRejectedSince(state.rejections, request.digest, use.denialsSeen) &&
    basisHolds(basis, state, request)
  );
}

function basisHolds(basis: Basis, state: State, request: IncomingCall) {
  const { verdict, grants, policy } = state;
  switch (basis.by) {
    case "people":
      return !isBlockedAsEdited(basis.hold, request.call, policy);
    case "rule":
      return verdict.verdict === "allow";
    case "grants":
      return basis.ids.every((id) =>
        grants.some(
          ({ grant, lapse }) =>
            grant.id === id &&
            !lapse &&
            grant.offer.rule === verdict.offer?.rule,
        ),
      );
  }
}

function isRetry({ use, basis }: Yes, request: IncomingCall, now: number) {
  return (
    use.key === request.key &&
    now < use.at + REPEAT_WINDOW_MS &&
    (basis.by !== "people" || canRun(basis.hold, request))
  );
}

function isTakeover(
  yes: Yes,
  state: State,
  request: IncomingCall,
  now: number,
): boolean {
  const takenBy = state.handover?.takenBy;
  return (
    request.takesOver === true &&
    request.key !== undefined &&
    (takenBy === undefined || takenBy === request.key) &&
    now < yes.use.at + HANDOVER_WINDOW_MS &&
    satisfiesVerdict(yes, state.verdict) &&
    (yes.basis.by === "people" || !isRejected(state.hold, state, request))
  );
}

/**
 * Whether the hook's yes is enough for the proxy's verdict. The two can differ, because a proxy
 * knows the MCP server's annotations but not the workspace.
 */
function satisfiesVerdict({ basis, ruling }: Yes, verdict: Judged): boolean {
  if (basis.by === "grants") return true;
  if (verdict.verdict === "ask" && basis.by === "people")
    return whoApproves(verdict.terms) === whoApproves(basis.hold.ruling.terms);
  // It must be the same rule, since only that rule's limits were charged for the hook's call.
  return (
    ruling.policy === verdict.policy &&
    ruling.reason.file === verdict.reason.file &&
    ruling.reason.line === verdict.reason.line
  );
}

function whoApproves({ approvers, quorum, selfApprove }: Terms): string {
  return JSON.stringify([approvers, quorum, selfApprove]);
}
