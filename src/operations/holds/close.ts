// What an agent may do with its own call besides asking: cancel its hold, or report how the call went.

import { maskAbout } from "../../calls/masking.ts";
import type { OutcomeJob, OutcomeReport } from "../../calls/request.ts";
import {
  type AllowedCall,
  evolveAllowedCall,
  statusOfAllowedCall,
} from "../../holds/allowed-call.ts";
import { type Hold, isOpen, outcomeOf, resultOf } from "../../holds/hold.ts";
import { describeState } from "../../holds/votes.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { ifReadable } from "../../ledger/views/table.ts";
import {
  allowedCalls,
  executionKey,
  executions,
  holdArgs,
  readStoredCall,
} from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { ownsCall } from "../../team/tokens.ts";
import { asAgent } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { findOwnHold, storedIdOf } from "./read.ts";
import { HoldWriter, noSuchHold } from "./writer.ts";

export function cancelHold(context: Context, actor: Actor, id: string) {
  return context.ledger.transact(async (tx) => {
    const agent = await asAgent(context, actor, tx);
    const own = await findOwnHold(context, agent, id);
    const writer = await HoldWriter.load(context, tx, own.id);
    await writer.refresh();
    if (isOpen(writer.hold)) await writer.apply([{ type: "hold.cancelled" }]);
    if (writer.hold.state.status === "cancelled") return writer.hold;
    return new Refusal("conflict", describeState(writer.hold));
  });
}

export function reportOutcome(
  context: Context,
  actor: Actor,
  givenId: string,
  report: OutcomeReport,
) {
  return context.ledger.transact<Hold | AllowedCall>(async (tx) => {
    const agent = await asAgent(context, actor, tx);
    const id = await storedIdOf(context, agent, givenId);
    const call = await readStoredCall(tx, id);
    if (!call || !ownsCall(agent, call)) throw noSuchHold();
    return recordOutcome(context, tx, id, report);
  });
}

/** An `outcome` job. It has no token, so it can name only a call that came over the queue. */
export function takeOutcomeJob(context: Context, job: OutcomeJob) {
  return context.ledger.transact<Hold | AllowedCall>(async (tx) => {
    const key = executionKey(job.agent.toLowerCase(), job.execution_id);
    const id = await tx.get(executions, key);
    if (!id) throw noSuchHold();
    return recordOutcome(context, tx, id, job);
  });
}

/** Sending the same outcome again is not an error, so that a report can be retried. */
async function recordOutcome(
  context: Context,
  tx: Transaction,
  id: string,
  { ok, detail }: OutcomeReport,
) {
  async function masked() {
    const args = await tx.get(ifReadable(holdArgs), id);
    return { ok, detail: maskAbout(detail, args) };
  }
  const allowed = await tx.get(allowedCalls, id);
  if (allowed) {
    if (allowed.outcome?.ok === ok) return allowed;
    if (allowed.outcome) return cannotReport(statusOfAllowedCall(allowed));
    const outcome = await masked();
    const at = context.now();
    const event = { type: "call.reported", at, id, ...outcome } as const;
    tx.emit(event);
    return evolveAllowedCall(allowed, event) ?? allowed;
  }

  const writer = await HoldWriter.load(context, tx, id);
  await writer.refresh();
  const { hold } = writer;
  if (outcomeOf(hold)?.ok === ok) return hold;
  if (outcomeOf(hold) || !("use" in hold.state))
    return cannotReport(resultOf(hold) ?? hold.state.status);
  await writer.apply([{ type: "hold.reported", ...(await masked()) }]);
  return writer.hold;
}

function cannotReport(status: string): Refusal {
  return new Refusal(
    "conflict",
    `This call's status is ${status}. An outcome is reported once, after the call was released.`,
  );
}
