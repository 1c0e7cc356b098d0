// What an agent may do to its own hold, other than collect it.

import type { Args } from "../../calls/call.ts";
import { maskAbout } from "../../calls/masking.ts";
import type { OutcomeReport } from "../../calls/request.ts";
import type { AllowedCall } from "../../holds/allowed-call.ts";
import {
  evolveAllowedCall,
  statusOfAllowedCall,
} from "../../holds/allowed-call.ts";
import type { HoldChange } from "../../holds/events.ts";
import { type Hold, isOpen, outcomeOf, resultOf } from "../../holds/hold.ts";
import { describeState } from "../../holds/votes.ts";
import { ifReadable } from "../../ledger/views/table.ts";
import { holdArgs, passes } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { ownsCall } from "../../team/tokens.ts";
import { asAgent } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { ownHold } from "./read.ts";
import { HoldWriter } from "./writer.ts";

function changeOwnHold(
  context: Context,
  actor: Actor,
  id: string,
  decide: (hold: Hold, args?: Args) => HoldChange[] | Refusal,
): Promise<Hold> {
  return context.ledger.transact(async (tx) => {
    const agent = await asAgent(context, actor, tx);
    const own = await ownHold(context, agent, id);
    const draft = await HoldWriter.load(context, tx, own.id);
    await draft.catchUp();
    const changes = decide(
      draft.hold,
      await tx.get(ifReadable(holdArgs), own.id),
    );
    if (changes instanceof Refusal) return changes;
    await draft.apply(changes);
    return draft.hold;
  });
}

export function cancelHold(context: Context, actor: Actor, id: string) {
  return changeOwnHold(context, actor, id, (hold) => {
    if (isOpen(hold)) return [{ type: "hold.cancelled" }];
    if (hold.state.status === "cancelled") return [];
    return new Refusal("conflict", describeState(hold));
  });
}

export function reportOutcome(
  context: Context,
  actor: Actor,
  id: string,
  { ok, detail }: OutcomeReport,
) {
  return changeOwnHold(context, actor, id, (hold, args) => {
    const outcome = outcomeOf(hold);
    if ("use" in hold.state && !outcome) {
      return [{ type: "hold.reported", ok, detail: maskAbout(detail, args) }];
    }
    if (outcome?.ok === ok) return [];
    const status = resultOf(hold) ?? hold.state.status;
    return new Refusal(
      "conflict",
      `This call is ${status}. An outcome is reported once, after the approval was used.`,
    );
  });
}

/** Undefined if the agent has no pass of that id. */
export function reportPass(
  context: Context,
  actor: Actor,
  id: string,
  { ok, detail }: OutcomeReport,
): Promise<AllowedCall | undefined> {
  return context.ledger.transact(async (tx) => {
    const [agent, pass] = await Promise.all([
      asAgent(context, actor, tx),
      tx.get(passes, id),
    ]);
    if (!pass || !ownsCall(agent, pass)) return undefined;
    if (pass.outcome?.ok === ok) return pass;
    if (pass.outcome) {
      return new Refusal(
        "conflict",
        `This call has ${statusOfAllowedCall(pass)}. An outcome is reported once.`,
      );
    }
    const event = {
      type: "call.reported",
      at: context.now(),
      id,
      ok,
      detail: maskAbout(detail, await tx.get(ifReadable(holdArgs), id)),
    } as const;
    tx.emit(event);
    return evolveAllowedCall(pass, event);
  });
}
