import { block, collect } from "../calls/collect.ts";
import type { Hold } from "../calls/hold.ts";
import { underPauses } from "../calls/pauses.ts";
import { approve, deny, undo } from "../calls/votes.ts";
import type { HoldAction } from "../desk/item.ts";
import { scopes } from "../ledger/views.ts";
import { Refusal } from "../refusal.ts";
import type { Actor } from "../team/actor.ts";
import type { Desk } from "./desk.ts";
import type { HoldDraft } from "./hold-draft.ts";
import { asPerson } from "./identify.ts";
import { currentDraft } from "./review-hold.ts";

/**
 * An approval that a pause would refuse ends as blocked, so that no card says Approved in vain.
 * Nobody comes to collect a queued call's approval: it is used here, before it is published.
 */
async function settleApproval(draft: HoldDraft): Promise<void> {
  const { hold, moment } = draft;
  if (hold.state.status !== "approved") return;
  const asked = { ...hold.ruling, verdict: "ask" as "ask" | "block" };
  const judged = underPauses(asked, moment.pauses, hold, moment.now);
  if (judged.verdict === "block") await draft.apply(block(hold, judged));
  else if (hold.queue) await draft.apply(collect(hold, moment));
}

export function decideHold(
  desk: Desk,
  actor: Actor,
  id: string,
  action: HoldAction,
  { reason, round }: { reason?: string; round?: number },
): Promise<Hold> {
  return desk.ledger.transact(async (tx) => {
    const act = await asPerson(desk, actor, tx);
    const draft = await currentDraft(desk, tx, id);
    const { hold, moment } = draft;
    const vote = { ...act, at: moment.now, reason };
    const changes =
      action === "undo"
        ? undo(
            hold,
            vote,
            round,
            (await tx.get(scopes, hold.scope)) === id,
            moment,
          )
        : { approve, deny }[action](hold, vote, round, moment);
    if (changes instanceof Refusal) return changes;
    await draft.apply(changes);
    await settleApproval(draft);
    return draft.hold;
  });
}
