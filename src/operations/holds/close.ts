// What an agent may do with its own call besides asking: cancel its hold, or report how the call went.

import { maskAbout } from "../../calls/masking.ts";
import type { OutcomeReport } from "../../calls/request.ts";
import {
  type AllowedCall,
  evolveAllowedCall,
  statusOfAllowedCall,
} from "../../holds/allowed-call.ts";
import { type Hold, isOpen, outcomeOf, resultOf } from "../../holds/hold.ts";
import { describeState } from "../../holds/votes.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { ifReadable } from "../../ledger/views/table.ts";
import { allowedCalls, holdArgs } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { ownsCall } from "../../team/tokens.ts";
import { type Agent, asAgent } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { findOwnHold, storedIdOf } from "./read.ts";
import { HoldWriter } from "./writer.ts";

export function cancelHold(context: Context, actor: Actor, id: string) {
  return context.ledger.transact(async (tx) => {
    const agent = await asAgent(context, actor, tx);
    const writer = await loadOwnHold(context, tx, agent, id);
    if (isOpen(writer.hold)) await writer.apply([{ type: "hold.cancelled" }]);
    if (writer.hold.state.status === "cancelled") return writer.hold;
    return new Refusal("conflict", describeState(writer.hold));
  });
}

/** Sending the same outcome again is not an error, so that a report can be retried. */
export function reportOutcome(
  context: Context,
  actor: Actor,
  givenId: string,
  { ok, detail }: OutcomeReport,
): Promise<Hold | AllowedCall> {
  return context.ledger.transact<Hold | AllowedCall>(async (tx) => {
    const agent = await asAgent(context, actor, tx);
    const id = await storedIdOf(context, agent, givenId);
    const allowed = await tx.get(allowedCalls, id);
    const maskedFor = async (call: { id: string }) => {
      const args = await tx.get(ifReadable(holdArgs), call.id);
      return { ok, detail: maskAbout(detail, args) };
    };

    if (allowed && ownsCall(agent, allowed)) {
      if (allowed.outcome?.ok === ok) return allowed;
      if (allowed.outcome) return cannotReport(statusOfAllowedCall(allowed));
      const outcome = await maskedFor(allowed);
      const at = context.now();
      const event = { type: "call.reported", at, id, ...outcome } as const;
      tx.emit(event);
      return evolveAllowedCall(allowed, event) ?? allowed;
    }

    const writer = await loadOwnHold(context, tx, agent, givenId);
    const { hold } = writer;
    if (outcomeOf(hold)?.ok === ok) return hold;
    if (outcomeOf(hold) || !("use" in hold.state))
      return cannotReport(resultOf(hold) ?? hold.state.status);
    await writer.apply([{ type: "hold.reported", ...(await maskedFor(hold)) }]);
    return writer.hold;
  });
}

function cannotReport(status: string): Refusal {
  return new Refusal(
    "conflict",
    `This call's status is ${status}. An outcome is reported once, after the call was released.`,
  );
}

async function loadOwnHold(
  context: Context,
  tx: Transaction,
  agent: Agent,
  id: string,
) {
  const hold = await findOwnHold(context, agent, id);
  const writer = await HoldWriter.load(context, tx, hold.id);
  await writer.refresh();
  return writer;
}
