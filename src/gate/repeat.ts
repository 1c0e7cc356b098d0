// When a yes may be given a second time. There are two cases: a request that lost its answer is
// retried with the same Idempotency-Key, or a proxy takes over the yes that a hook in front of it
// received, so that a call which meets both needs only one card.

import {
  type AllowedCall,
  answerOfAllowedCall,
  isHold,
} from "../holds/allowed-call.ts";
import { type Answer, answerOfHold } from "../holds/answer.ts";
import type { Hold, StoredVerdict, Use } from "../holds/hold.ts";
import { REPEAT_WINDOW_MS } from "../holds/hold.ts";
import { isVoided } from "../holds/pauses.ts";
import { isRejectedSince } from "../holds/rejection.ts";
import type { Terms } from "../policy/verdict.ts";
import { MINUTE } from "../time/duration.ts";
import { isRejected } from "./rejections.ts";
import { canRun } from "./release.ts";
import type { Decision, Input, State } from "./state.ts";
import { verdictAsEdited } from "./verdict/edited.ts";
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

export function repeatEarlierYes(input: Input): Decision | undefined {
  const { request, handover, now: at, deskUrl } = input;
  const { holdId, digest, key } = request;
  // Only a request with an Idempotency-Key can be recognised a second time.
  if (key === undefined) return undefined;
  for (const record of input.earlier) {
    const { id } = record;
    const yes = yesOf(record);
    if (!yes || (holdId && holdId !== id) || !isStillValid(yes, input))
      continue;
    const answer = answerAgain(record, deskUrl);
    const event = { type: "call.repeated", at, id } as const;
    if (isRetry(yes, input)) return { answer, events: [event] };
    if (handover?.id === id && isTakeover(yes, input)) {
      return {
        // The call that reaches a proxy has the edits in its arguments already.
        answer: { ...answer, edits: undefined },
        events: [{ ...event, takenOver: { digest, key } }],
      };
    }
  }
  return undefined;
}

function answerAgain(record: Hold | AllowedCall, deskUrl: string): Answer {
  if (!isHold(record)) return answerOfAllowedCall(record);
  const status = record.state.status === "used" ? "approved" : "allowed";
  return { ...answerOfHold(record, deskUrl), status };
}

/** The ids of the grants that must still hold for this record's yes to be repeated. */
export function grantsBehind(record: Hold | AllowedCall): string[] {
  const basis = yesOf(record)?.basis;
  return basis?.by === "grants" ? basis.ids : [];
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
function isStillValid({ use, basis }: Yes, state: State): boolean {
  const { call, digest } = state.request;
  return (
    use.key !== undefined &&
    !isVoided(state.pauses, use.pausesSeen, call) &&
    !isRejectedSince(state.rejections, digest, use.denialsSeen) &&
    basisHolds(basis, state)
  );
}

function basisHolds(basis: Basis, { request, verdict, grants, policy }: State) {
  switch (basis.by) {
    case "people": {
      const { hold } = basis;
      if (!hold.edited) return true;
      const edited = verdictAsEdited(hold, request.call, hold.edited, policy);
      return edited.verdict !== "block";
    }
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

function isRetry({ use, basis }: Yes, { request, now }: Input): boolean {
  if (basis.by === "people" && !canRun(basis.hold, request)) return false;
  return use.key === request.key && now < use.at + REPEAT_WINDOW_MS;
}

function isTakeover(yes: Yes, input: Input): boolean {
  const { request, handover, verdict, now } = input;
  const takenBy = handover?.takenBy;
  return (
    request.takesOver === true &&
    (takenBy === undefined || takenBy === request.key) &&
    now < yes.use.at + HANDOVER_WINDOW_MS &&
    satisfiesVerdict(yes, verdict) &&
    (yes.basis.by === "people" || !isRejected(input))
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
