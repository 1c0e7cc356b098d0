// The rows of the log. Stats, Insights, Activity, replay and suggest are all made from them.

import { type Args, type Call, namesOf, toolOf } from "../calls/call.ts";
import type { Edit } from "../calls/edit.ts";
import { previewOf } from "../calls/preview.ts";
import { linesOfChanges } from "../changes/change.ts";
import {
  type AllowedCall,
  type AllowedCallStatus,
  grantMakersOf,
  isHold,
  statusOfAllowedCall,
} from "../holds/allowed-call.ts";
import { iso } from "../holds/answer.ts";
import { isOpening } from "../holds/events.ts";
import type { Hold, HoldStatus } from "../holds/hold.ts";
import { decidedBy } from "../holds/votes.ts";
import type { LoggedCall } from "../ledger/call-log.ts";
import type { LedgerEvent } from "../ledger/events.ts";
import { placeOf, type Verdict } from "../policy/verdict.ts";

/** A call that has a record of its own in the ledger. */
export type StoredCall = Hold | AllowedCall;

/** A past call and its verdict. */
export interface CallRow extends Omit<Call, "args"> {
  at: string;
  verdict: Verdict["verdict"];
  tool: string;
  /** Masked. Absent when they were too large for the log. */
  args?: Args;
  preview: string;
  rule: string;
  place: string;
  /** This field and those below are only for a stored call. */
  id?: string;
  queued?: boolean;
  accepts_allow?: true;
  status?: HoldStatus | AllowedCallStatus;
  /** The grant that let it run. `decided_by` then names the grant's maker. */
  grant?: string;
  /** What its approver changed. `args` are as the agent sent them. */
  edits?: Edit[];
  decided_by?: string[];
  /** Absent unless a person decided this very call. */
  seconds_to_decide?: number;
}

/** An edit of the policy or the team file. The log shows it to explain the verdicts that follow. */
export interface ChangeRow {
  at: string;
  changed: "policy" | "team";
  changes: string[];
}

export function rowOfCall(call: Omit<LoggedCall, "judgedRisk">): CallRow {
  const { at, verdict, args, reason } = call;
  return {
    at: iso(at),
    verdict,
    tool: toolOf(call),
    ...namesOf(call),
    risk: call.risk,
    workspace: call.workspace,
    hook: call.hook,
    rule: reason.rule,
    place: placeOf(reason),
    args,
    preview: args ? previewOf(args, reason.tested) : "too large to keep",
  };
}

function queueFields({ queue }: Pick<StoredCall, "queue">) {
  return { queued: queue && true, accepts_allow: queue?.acceptsAllow };
}

/** The log's row for a ledger event, if it has one. The row does not yet have its call's outcome. */
export function rowOfEvent(
  event: LedgerEvent,
): CallRow | ChangeRow | undefined {
  if (event.type === "call.passed") {
    const { pass, args } = event;
    const { reason } = pass.ruling;
    const row = rowOfCall({ ...pass, verdict: "allow", args, reason });
    return { ...row, id: pass.id, ...queueFields(pass) };
  }
  if (isOpening(event)) {
    const { opening, args } = event;
    const { id, openedAt: at, preview } = opening;
    const { reason } = opening.ruling;
    const verdict = event.type === "hold.opened" ? "ask" : "block";
    const row = rowOfCall({ ...opening, at, verdict, args, reason });
    return { ...row, preview, id, ...queueFields(opening) };
  }
  if (event.type !== "policy.changed" && event.type !== "team.changed")
    return undefined;
  // An edit of comments or layout lists no changes, and neither does one that an old release stored.
  if (!event.changes?.total) return undefined;
  const changed = event.type === "policy.changed" ? "policy" : "team";
  return { at: iso(event.at), changed, changes: linesOfChanges(event.changes) };
}

/** The fields of a row that say what has become of its call. */
export function outcomeFields(call: StoredCall): Partial<CallRow> {
  if (!isHold(call)) {
    return {
      status: statusOfAllowedCall(call),
      grant: call.grants?.[0]?.id,
      decided_by: call.grants && grantMakersOf(call),
    };
  }
  const { state } = call;
  const approval = "approval" in state ? state.approval : undefined;
  const grant = approval?.under;
  const decision = state.status === "denied" ? state.denial : approval;
  return {
    status: state.status,
    grant,
    edits: call.edited?.edits,
    decided_by: decidedBy(call),
    seconds_to_decide:
      decision && !grant ? (decision.at - call.openedAt) / 1000 : undefined,
  };
}

/** What people said to a call, if anything. "granted" means that it ran under a grant, so nobody saw it. */
export function decisionOf(row: CallRow) {
  if (row.grant) return "granted";
  if (row.status === "denied") return "denied";
  return row.seconds_to_decide === undefined ? undefined : "approved";
}
