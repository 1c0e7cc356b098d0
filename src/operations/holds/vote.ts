// A person approves, denies or undoes a held call. Every surface ends up here.

import type { Args } from "../../calls/call.ts";
import type { HoldAction } from "../../desk/item.ts";
import { afterApproval } from "../../gate/release.ts";
import type { Hold } from "../../holds/hold.ts";
import { approve, deny, undo } from "../../holds/votes.ts";
import { scopes } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Act, Actor } from "../../team/actor.ts";
import { isManager } from "../../team/team.ts";
import { asPersonOrGuest } from "../access/members.ts";
import type { Context } from "../context.ts";
import { approveEdited } from "./edit.ts";
import {
  loadRefreshed,
  refreshFromStored,
  refreshGrantedHolds,
} from "./refresh.ts";
import type { HoldWriter } from "./writer.ts";

interface Options {
  reason?: string;
  /** The round that the person saw. A button from an earlier round is refused. */
  round?: number;
  /** New values for editable arguments, given with an approval. */
  args?: Args;
  /** For an undo: take back only this person's own vote, even if they are a manager. */
  own?: boolean;
}

export async function actOnHold(
  context: Context,
  actor: Actor,
  id: string,
  action: HoldAction,
  options: Options,
): Promise<Hold> {
  const decided = await context.ledger.transact(async (tx) => {
    // `act` says who is acting, and with which token or chat account. A guest is someone whom the
    // team file does not list, and who may vote as a member of a chat group.
    const act = await asPersonOrGuest(context, actor, tx);
    // A manager may undo any decision, so no chat platform needs to be asked about them.
    const isManagersUndo =
      action === "undo" && isManager(context.config.team, act.person);
    const voter = isManagersUndo ? undefined : act;
    const writer = await loadRefreshed(context, tx, id, voter);
    const changes = await changesFor(writer, act, action, options);
    if (changes instanceof Refusal) return changes;
    await writer.apply(changes);
    // A denied hold is not kept up to date, so the policy and the team may have changed since.
    if (action === "undo") await refreshFromStored(writer);
    await writer.apply(afterApproval(writer.hold, writer.snapshot));
    return writer.hold;
  });

  // A denial, an undo and an edit each reject the call as it was asked, which can end or narrow a grant.
  // The decision is stored by now, so a failure here must not be reported.
  const isRejection = action !== "approve" || options.args !== undefined;
  if (isRejection && decided.ruling.offer)
    await refreshGrantedHolds(context, decided.agent).catch(() => {});
  return decided;
}

async function changesFor(
  writer: HoldWriter,
  act: Act,
  action: HoldAction,
  { reason, round, args, own }: Options,
) {
  const { hold, snapshot, members, tx } = writer;
  const vote = { ...act, at: snapshot.now, reason, through: members?.through };
  switch (action) {
    case "approve":
      if (args) return approveEdited(writer, vote, round, args);
      return approve(hold, vote, round, snapshot);
    case "deny":
      return deny(hold, vote, round, snapshot);
    case "undo": {
      const isLatest = (await tx.get(scopes, hold.scope)) === hold.id;
      return undo(hold, vote, { round, own }, isLatest, snapshot);
    }
  }
}
