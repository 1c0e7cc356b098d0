// A preview is an edit as one person was shown it, before it counts. It is a plain key that expires:
// losing one only means editing again.
import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { Args } from "../../calls/call.ts";
import { type Edit, withEdits, withoutEdits } from "../../calls/edit.ts";
import type { EditDraft } from "../../cards/edit/form.ts";
import { reasonText } from "../../desk/reason.ts";
import { judgeEdited } from "../../gate/verdict/edited.ts";
import { editsOf } from "../../holds/editable.ts";
import { optional, readFields } from "../../input/fields.ts";
import { keepFor } from "../../ledger/expiring.ts";
import { orUnavailable } from "../../ledger/redis/connection.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { HOUR } from "../../time/duration.ts";
import { attempt } from "../access/attempts.ts";
import { asPersonOrGuest } from "../access/members.ts";
import type { Context } from "../context.ts";
import { readToEdit } from "../holds/edit.ts";
import { readHold } from "../holds/read.ts";
import { type Acted, actOnItem } from "./act.ts";

const PREVIEW_LIFE = 2 * HOUR;

interface Preview {
  person: string;
  hold: string;
  round: number;
  /** When the hold last came back to wait. A recount brings it back within the same round. */
  reopenedAt?: number;
  edits: Edit[];
  reason?: string;
}

const note = z.object({ reason: optional(reasonText) });

export const isPreviewId = (id: string) => id.startsWith("e_");

const keyOf = (id: string) => `desk:edit:${id}`;

export async function readPreview(
  context: Context,
  actor: Actor,
  id: string,
): Promise<Preview> {
  const { person } = await asPersonOrGuest(context, actor);
  const json = await orUnavailable(context.ledger.redis.get(keyOf(id)));
  const preview: Preview | undefined = json ? JSON.parse(json) : undefined;
  if (preview?.person === person) return preview;
  throw new Refusal(
    "not_found",
    "That edit is over two hours old, or is not yours, so nothing was done. Press Edit on the call again.",
  );
}

/** What a form starts from. `id` is a hold's, or that of a preview to go on from. */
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
 * Keeps an edit for its author to check, and approves nothing. It refuses now what the approval
 * would refuse, though that is checked again.
 */
export async function savePreview(
  context: Context,
  actor: Actor,
  { view }: EditDraft,
  given: { args: Args; reason?: string },
): Promise<{ id: string; draft: EditDraft }> {
  const { hold, args, team = context.config.team } = view;
  const by = await asPersonOrGuest(context, actor);
  const reason =
    readFields(note, { reason: given.reason }, "The form").reason || undefined;
  const edits = editsOf(hold, args, given.args);
  await attempt(
    context,
    actor,
    { action: "approve", item: hold.id },
    async () => {
      if (edits.length === 0) return;
      const { policy } = context.config;
      const { bar } = judgeEdited(
        hold,
        { ...hold, args },
        { edits, by },
        { policy, team },
      );
      if (bar) throw new Refusal("forbidden", `${bar}. Nothing was approved.`);
    },
  );
  const id = `e_${randomBytes(8).toString("hex")}`;
  const preview: Preview = {
    person: by.person,
    hold: hold.id,
    round: hold.round,
    reopenedAt: hold.reopened?.at,
    edits,
    reason,
  };
  const { redis } = context.ledger;
  await keepFor(redis, keyOf(id), JSON.stringify(preview), PREVIEW_LIFE);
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
