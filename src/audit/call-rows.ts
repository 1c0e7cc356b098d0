import { type Args, type Call, toolOf } from "../calls/call.ts";
import { previewOf } from "../calls/decisive.ts";
import type { Edit } from "../calls/edit.ts";
import { iso } from "../holds/answer.ts";
import type { HoldBirth } from "../holds/events.ts";
import type { Hold, HoldStatus } from "../holds/hold.ts";
import {
  grantersOfPass,
  type Pass,
  type PassStatus,
  statusOfPass,
} from "../holds/pass.ts";
import { decidedBy } from "../holds/votes.ts";
import type { LoggedCall } from "../ledger/call-log.ts";
import { placeOf, type Reason, type Verdict } from "../policy/verdict.ts";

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
  status?: HoldStatus | PassStatus;
  /** The grant that let it run. `decided_by` is then its maker. */
  grant?: string;
  /** What its approver changed. `args` are as the agent sent them. */
  edits?: Edit[];
  queued?: boolean;
  decided_by?: string[];
  seconds_to_decide?: number;
}

function rowOf(call: Omit<Call, "args">, reason: Reason) {
  const { agent, requester, connector, action, account, risk } = call;
  return {
    ...{
      tool: toolOf(call),
      agent,
      requester,
      connector,
      action,
      account,
      risk,
      workspace: call.workspace,
    },
    rule: reason.rule,
    place: placeOf(reason),
  };
}

export function rowOfLogged(call: LoggedCall): CallRow {
  const { at, verdict, args, reason } = call;
  const preview = args ? previewOf(args, reason.tested) : "too large to keep";
  return { at: iso(at), verdict, ...rowOf(call, reason), args, preview };
}

export function rowOfPass(pass: Pass, args: Args): CallRow {
  const { id, at, ruling, grants } = pass;
  return {
    at: iso(at),
    verdict: "allow",
    ...rowOf(pass, ruling.reason),
    args,
    preview: previewOf(args, ruling.reason.tested),
    id,
    status: statusOfPass(pass),
    grant: grants?.[0]?.id,
    decided_by: grants && grantersOfPass(pass),
  };
}

function decisionTime({ state }: Hold): number | undefined {
  if (state.status === "denied") return state.denial.at;
  return "approval" in state ? state.approval.at : undefined;
}

export function rowOfHold(
  { type, opening, args }: HoldBirth,
  hold: Hold,
): CallRow {
  const decidedAt = decisionTime(hold);
  return {
    at: iso(opening.openedAt),
    verdict: type === "hold.opened" ? "ask" : "block",
    ...rowOf(opening, opening.ruling.reason),
    args,
    preview: opening.preview,
    id: opening.id,
    status: hold.state.status,
    grant: "approval" in hold.state ? hold.state.approval.under : undefined,
    edits: hold.edited?.edits,
    queued: opening.queue && true,
    decided_by: decidedBy(hold),
    seconds_to_decide: decidedAt && (decidedAt - opening.openedAt) / 1000,
  };
}
