import { approversOf } from "../../holds/deciders.ts";
import { editablePaths } from "../../holds/editable.ts";
import type { HoldView } from "../../holds/view.ts";
import { describeState } from "../../holds/votes.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { asPersonOrGuest } from "../access/members.ts";
import type { Context } from "../context.ts";
import { readHold } from "./read.ts";

/** A hold for an edit's form. It spares a person typing what would be refused, and decides nothing. */
export async function readToEdit(
  context: Context,
  actor: Actor,
  id: string,
  round?: number,
): Promise<HoldView> {
  const { person, at } = await asPersonOrGuest(context, actor);
  const view = await readHold(context, actor, id);
  const { hold, args, team = context.config.team } = view;
  if (hold.state.status !== "pending")
    throw new Refusal("conflict", describeState(hold));
  if (!approversOf(hold, team, at).includes(person))
    throw new Refusal(
      "forbidden",
      "You may not approve this call, and so may not edit it.",
    );
  if ((round ?? hold.round) !== hold.round)
    throw new Refusal(
      "conflict",
      "That button is from before this call was reopened. Use the current card.",
    );
  if (editablePaths(hold, args).length > 0) return view;
  throw new Refusal("conflict", "Nothing in this call can be edited.");
}
