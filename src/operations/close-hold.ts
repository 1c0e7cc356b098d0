// What an agent may do to its own hold, other than collect it.
import type { Hold } from "../calls/hold.ts";
import type { HoldChange } from "../calls/hold-events.ts";
import { maskOptional } from "../calls/masking.ts";
import { isOpen } from "../calls/recount.ts";
import type { OutcomeReport } from "../calls/request.ts";
import { describeState } from "../calls/votes.ts";
import { Refusal } from "../refusal.ts";
import type { Actor } from "../team/actor.ts";
import type { Desk } from "./desk.ts";
import { HoldDraft } from "./hold-draft.ts";
import { asAgent } from "./identify.ts";
import { ownHold } from "./read-hold.ts";

function changeOwnHold(
  desk: Desk,
  actor: Actor,
  id: string,
  decide: (hold: Hold) => HoldChange[] | Refusal,
): Promise<Hold> {
  return desk.ledger.transact(async (tx) => {
    const agent = await asAgent(desk, actor, tx);
    const own = await ownHold(desk, agent.name, id);
    const draft = await HoldDraft.load(desk, tx, own.id);
    await draft.catchUp();
    const changes = decide(draft.hold);
    if (changes instanceof Refusal) return changes;
    await draft.apply(changes);
    return draft.hold;
  });
}

export function cancelHold(desk: Desk, actor: Actor, id: string) {
  return changeOwnHold(desk, actor, id, (hold) => {
    if (isOpen(hold)) return [{ type: "hold.cancelled" }];
    if (hold.state.status === "cancelled") return [];
    return new Refusal("conflict", describeState(hold));
  });
}

export function reportOutcome(
  desk: Desk,
  actor: Actor,
  id: string,
  { ok, detail }: OutcomeReport,
) {
  return changeOwnHold(desk, actor, id, ({ state: { status } }) => {
    if (status === "used") {
      return [{ type: "hold.reported", ok, detail: maskOptional(detail) }];
    }
    if (status === (ok ? "succeeded" : "failed")) return [];
    return new Refusal(
      "conflict",
      `This call is ${status}. An outcome is reported once, after the approval was used.`,
    );
  });
}
