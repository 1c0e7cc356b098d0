import type { Args } from "../../calls/call.ts";
import type { HoldAction } from "../../desk/item.ts";
import { isRevocable } from "../../grants/grant.ts";
import { block, collect } from "../../holds/collect.ts";
import type { Hold } from "../../holds/hold.ts";
import { pauseOf, reasonOfPause } from "../../holds/pauses.ts";
import { approve, deny, undo } from "../../holds/votes.ts";
import { grants } from "../../ledger/grant-views.ts";
import { scopes } from "../../ledger/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { isManager } from "../../team/team.ts";
import { asPersonOrGuest } from "../access/members.ts";
import type { Context } from "../context.ts";
import type { HoldDraft } from "./draft.ts";
import { approveEdited } from "./edit.ts";
import { currentDraft } from "./review.ts";
import { endGrant } from "./use-grant.ts";

/**
 * An approval that a pause would refuse ends as blocked, so that no card says Approved in vain.
 * Nobody comes to collect a queued call's approval: it is used here, before it is published.
 */
async function settleApproval(draft: HoldDraft): Promise<void> {
  const { hold, moment } = draft;
  if (hold.state.status !== "approved") return;
  const pause = pauseOf(moment.pauses, hold, moment.now);
  if (pause?.block) await draft.apply(block(hold, reasonOfPause(pause)));
  else if (hold.queue) await draft.apply(collect(hold, moment));
}

interface Given {
  reason?: string;
  round?: number;
  args?: Args;
  own?: boolean;
}

export function decideHold(
  context: Context,
  actor: Actor,
  id: string,
  action: HoldAction,
  { reason, round, args, own }: Given,
): Promise<Hold> {
  return context.ledger.transact(async (tx) => {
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
          ? await approveEdited(context, draft, vote, round, args)
          : { approve, deny }[action](hold, vote, round, moment);
    if (changes instanceof Refusal) return changes;
    await draft.apply(changes);
    // Taking back an approval takes back the grant that came with it.
    const made = hold.state.status === "approved" && hold.state.approval.made;
    const grant = made && (await tx.get(grants, made.id));
    if (grant && isRevocable(grant))
      endGrant(tx, grant, "revoked", vote.at, act);
    await settleApproval(draft);
    return draft.hold;
  });
}
