import { type Args, type Call, toolOf } from "../calls/call.ts";
import type { Edit } from "../calls/edit.ts";
import { previewOf } from "../calls/preview.ts";
import {
  type AllowedCall,
  type AllowedCallStatus,
  grantMakersOf,
  statusOfAllowedCall,
} from "../holds/allowed-call.ts";
import type { OpeningEvent } from "../holds/events.ts";
import type { Hold, HoldStatus } from "../holds/hold.ts";
import { decidedBy } from "../holds/votes.ts";
import type { LoggedCall } from "../ledger/call-log.ts";
import { placeOf, type Reason, type Verdict } from "../policy/verdict.ts";
import { stampOf } from "./stamp.ts";

/** A call and its verdict. The log, the stats and a replay are all made from these. */
export interface CallRow extends Omit<Call, "args"> {
  at: string;
  verdict: Verdict["verdict"];
  tool: string;
  /** Masked. Absent when they were too large for the log. */
  args?: Args;
  preview: string;
  rule: string;
  place: string;
  /** The rest is for holds and passes, and says how they stand now. */
  id?: string;
  status?: HoldStatus | AllowedCallStatus;
  /** The grant that let it run. `decided_by` is then its maker. */
  grant?: string;
  /** What its approver changed. `args` are as the agent sent them. */
  edits?: Edit[];
  queued?: boolean;
  decided_by?: string[];
  /** Absent unless a person decided this very call. */
  seconds_to_decide?: number;
}

/** Rows are filled in and not spread, which is several times slower on Node 20. */
function rowOf(
  at: number,
  verdict: CallRow["verdict"],
  call: Omit<Call, "args">,
  reason: Reason,
  { args, preview }: Pick<CallRow, "args" | "preview">,
): CallRow {
  const { agent, requester, connector, action, account, risk } = call;
  return {
    at: stampOf(at),
    verdict,
    tool: toolOf(call),
    agent,
    requester,
    connector,
    action,
    account,
    risk,
    workspace: call.workspace,
    hook: call.hook,
    rule: reason.rule,
    place: placeOf(reason),
    args,
    preview,
  };
}

export function rowOfLogged(call: LoggedCall): CallRow {
  const { at, verdict, args, reason } = call;
  const preview = args ? previewOf(args, reason.tested) : "too large to keep";
  return rowOf(at, verdict, call, reason, { args, preview });
}

export function rowOfPass(pass: AllowedCall, args: Args): CallRow {
  const { id, at, ruling, grants } = pass;
  const preview = previewOf(args, ruling.reason.tested);
  const row = rowOf(at, "allow", pass, ruling.reason, { args, preview });
  row.id = id;
  row.status = statusOfAllowedCall(pass);
  row.grant = grants?.[0]?.id;
  row.decided_by = grants && grantMakersOf(pass);
  return row;
}

function decisionTime({ state }: Hold): number | undefined {
  if (state.status === "denied") return state.denial.at;
  if (!("approval" in state) || state.approval.under) return undefined;
  return state.approval.at;
}

/** Fills in what has become of a hold, in place of whatever the row said before. */
export function addOutcome(row: Omit<CallRow, "args">, hold: Hold): void {
  const decidedAt = decisionTime(hold);
  row.status = hold.state.status;
  row.grant = "approval" in hold.state ? hold.state.approval.under : undefined;
  row.edits = hold.edited?.edits;
  row.decided_by = decidedBy(hold);
  row.seconds_to_decide = decidedAt && (decidedAt - hold.openedAt) / 1000;
}

export function rowOfHold(
  { type, opening, args }: OpeningEvent,
  hold: Hold,
): CallRow {
  const { id, openedAt, ruling, preview } = opening;
  const verdict = type === "hold.opened" ? "ask" : "block";
  const row = rowOf(openedAt, verdict, opening, ruling.reason, {
    args,
    preview,
  });
  row.id = id;
  row.queued = opening.queue && true;
  addOutcome(row, hold);
  return row;
}
