// A preview is an edit that has been shown to its author and is not yet approved. If one expires,
// they just edit the call again.
import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { Args } from "../../calls/call.ts";
import { type Edit, withEdits, withoutEdits } from "../../calls/edit.ts";
import type { EditDraft } from "../../cards/edit/form.ts";
import { reasonText } from "../../desk/reason.ts";
import { judgeEdited } from "../../gate/verdict/edited.ts";
import { editsOf } from "../../holds/editable.ts";
import { optional, readFields } from "../../input/fields.ts";
import { ExpiringStore } from "../../ledger/expiring.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { HOUR } from "../../time/duration.ts";
import { attempt } from "../access/attempts.ts";
import { asPersonOrGuest } from "../access/members.ts";
import type { Context } from "../context.ts";
import { readToEdit } from "../holds/edit.ts";
import { readHold } from "../holds/read.ts";
import { type Acted, actOnItem } from "./act.ts";

interface Preview {
  person: string;
  hold: string;
  round: number;
  /**
   * When the hold was last reopened. A change of policy or team can reopen it without starting a
   * new round.
   */
  reopenedAt?: number;
  edits: Edit[];
  reason?: string;
}

const previews = new ExpiringStore<Preview>("edit", 2 * HOUR);
const noteField = z.object({ reason: optional(reasonText) });

export const isPreviewId = (id: string) => id.startsWith("e_");

export async function readPreview(
  context: Context,
  actor: Actor,
  id: string,
): Promise<Preview> {
  const { person } = await asPersonOrGuest(context, actor);
  const preview = await previews.get(context.ledger.redis, id);
  if (preview?.person === person) return preview;
  throw new Refusal(
    "not_found",
    "That edit is over two hours old, or is not yours, so nothing was done. Press Edit on the call again.",
  );
}

/** The values that an edit form starts with. `id` is a hold's, or an earlier preview's. */
export async function readDraft(
  context: Context,
  actor: Actor,
  id: string,
  round?: number,
): Promise<EditDraft> {
  if (!isPreviewId(id))
    return { view: await readToEdit(context, actor, id, round), edits: [] };
  const preview = await readPreview(context, actor, id);
  const view = await readToEdit(context, actor, preview.hold, preview.round);
  return { view, edits: preview.edits, reason: preview.reason };
}

/**
 * Saves an edit for its author to check, and approves nothing. An edit that the policy forbids is
 * refused here already, and checked again on approval.
 */
export async function savePreview(
  context: Context,
  actor: Actor,
  { view }: EditDraft,
  given: { args: Args; reason?: string },
): Promise<{ id: string; draft: EditDraft }> {
  const { hold, args, team = context.config.team } = view;
  const by = await asPersonOrGuest(context, actor);
  const reason = readFields(noteField, given, "The form").reason || undefined;
  const edits = editsOf(hold, args, given.args);
  const what = { action: "approve", item: hold.id };
  await attempt(context, actor, what, async () => {
    if (edits.length === 0) return;
    const config = { policy: context.config.policy, team };
    const judged = judgeEdited(hold, { ...hold, args }, { edits, by }, config);
    if (judged instanceof Refusal) throw judged;
  });
  const id = `e_${randomBytes(8).toString("hex")}`;
  await previews.set(context.ledger.redis, id, {
    person: by.person,
    hold: hold.id,
    round: hold.round,
    reopenedAt: hold.reopened?.at,
    edits,
    reason,
  });
  return { id, draft: { view, edits, reason } };
}

/** Approves exactly what the preview showed. */
export async function approvePreview(
  context: Context,
  actor: Actor,
  id: string,
): Promise<Acted> {
  const preview = await readPreview(context, actor, id);
  const { round, reason, edits } = preview;
  const { hold, args } = await readHold(context, actor, preview.hold);
  if (
    hold.state.status === "pending" &&
    hold.reopened?.at !== preview.reopenedAt
  )
    throw new Refusal(
      "conflict",
      "That edit is from before this call was reopened. Press Edit on the current card.",
    );
  const original = withoutEdits(args, hold.edited?.edits);
  return actOnItem(context, actor, hold.id, {
    action: "approve",
    round,
    reason,
    args: withEdits(original, edits),
  });
}
