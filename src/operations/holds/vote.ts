import type { Args } from "../../calls/call.ts";
import type { HoldAction } from "../../desk/item.ts";
import { afterApproval } from "../../gate/release.ts";
import type { Hold } from "../../holds/hold.ts";
import { approve, deny, undo } from "../../holds/votes.ts";
import { scopes } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { isManager } from "../../team/team.ts";
import { asPersonOrGuest } from "../access/members.ts";
import type { Context } from "../context.ts";
import { approveEdited } from "./edit.ts";
import { bringUpToDate, currentDraft, refreshGrantedHolds } from "./refresh.ts";

interface Given {
  reason?: string;
  round?: number;
  args?: Args;
  own?: boolean;
}

export async function actOnHold(
  context: Context,
  actor: Actor,
  id: string,
  action: HoldAction,
  { reason, round, args, own }: Given,
): Promise<Hold> {
  const decided = await context.ledger.transact(async (tx) => {
    const act = await asPersonOrGuest(context, actor, tx);
    const needsNoGroup =
      action === "undo" && isManager(context.config.team, act.person);
    const draft = await currentDraft(
      context,
      tx,
      id,
      needsNoGroup ? undefined : act,
    );
    const { hold, moment, through } = draft;
    const vote = { ...act, at: moment.now, reason, through };
    const changes =
      action === "undo"
        ? undo(
            hold,
            vote,
            { round, own },
            (await tx.get(scopes, hold.scope)) === id,
            moment,
          )
        : args && action === "approve"
          ? await approveEdited(context, tx, draft, vote, round, args)
          : { approve, deny }[action](hold, vote, round, moment);
    if (changes instanceof Refusal) return changes;
    await draft.apply(changes);
    // The policy and the team may have changed while the call lay denied.
    if (action === "undo") await bringUpToDate(context, draft);
    await draft.apply(afterApproval(draft.hold, draft.moment));
    return draft.hold;
  });
  // A no can end a grant, or narrow it. The no is stored by now, and must not look failed.
  if ((action !== "approve" || args) && decided.ruling.offer)
    await refreshGrantedHolds(context, decided.agent).catch(() => {});
  return decided;
}
