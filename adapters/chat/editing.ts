import {
  argsOfForm,
  changedTexts,
  editForm,
} from "../../src/cards/edit/form.ts";
import { previewCard } from "../../src/cards/edit/preview.ts";
import { textField } from "../../src/cards/hold/arguments.ts";
import type { Button } from "../../src/cards/message/button.ts";
import {
  CHAT_FORM,
  type Form,
  type FormValues,
} from "../../src/cards/message/form.ts";
import {
  buttonRow,
  line,
  type Message,
} from "../../src/cards/message/message.ts";
import type { Fullness } from "../../src/cards/platform.ts";
import {
  holdReply,
  refusalReply,
  replyMessage,
} from "../../src/cards/replies.ts";
import type { Context } from "../../src/operations/context.ts";
import {
  isPreviewId,
  readDraft,
  savePreview,
} from "../../src/operations/desk/edit-preview.ts";
import { actOnButton } from "../../src/operations/desk/press.ts";
import { Refusal } from "../../src/refusal.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import type { Reply } from "./listener.ts";

/** The form behind Edit, or a note of where else to edit. */
export async function formToEdit(
  context: Context,
  actor: ChatActor,
  { item, round }: Button,
): Promise<Form | Message> {
  const draft = await readDraft(context, actor, item, round);
  const url = `${draft.view.url}/edit`;
  return (
    editForm(draft, CHAT_FORM) ??
    replyMessage(
      line(
        "What can be edited in this call does not fit a form here. ",
        { kind: "link", url, text: "Edit it on the web" },
        ".",
      ),
    )
  );
}

/** Shows what was typed as before and after. A refusal comes back with the longer texts, since the form has closed on them. */
async function previewEdit(
  context: Context,
  actor: ChatActor,
  { item, round }: Button,
  typed: FormValues | undefined,
  fullness: Fullness,
): Promise<Reply> {
  if (!typed)
    throw new Refusal(
      "invalid",
      "No form came with that press. Press Edit again.",
    );
  const start = await readDraft(context, actor, item, round);
  const texts = changedTexts(start, typed, true);
  try {
    const { id, draft } = await savePreview(context, actor, start, {
      args: argsOfForm(start, CHAT_FORM, texts),
      reason: typed.reason ?? start.reason,
    });
    const from: Button = { action: "edit", item: id };
    return { kind: "details", card: previewCard(id, draft), from };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const news = replyMessage(refusalReply(error.message));
    const again = buttonRow([
      { action: "edit", label: "Edit again", item, round },
    ]);
    const kept = texts
      .filter(([, text]) => /\s/.test(text.trim()))
      .map(([path, text]) => textField(`What you typed for ${path}`, text));
    const whole = { ...news, blocks: [...news.blocks, ...kept, ...again] };
    const bare = { ...news, blocks: [...news.blocks, ...again] };
    return { kind: "message", message: fullness(whole) <= 1 ? whole : bare };
  }
}

export function isForEdit({ action, item }: Button): boolean {
  return action === "edit" || isPreviewId(item);
}

/** An edit's form as it is sent, or a press in its preview. */
export async function pressForEdit(
  context: Context,
  actor: ChatActor,
  button: Button,
  typed: FormValues | undefined,
  fullness: Fullness,
): Promise<Reply> {
  const { action, item } = button;
  if (action === "edit")
    return previewEdit(context, actor, button, typed, fullness);
  if (action !== "approve") {
    const card = previewCard(item, await readDraft(context, actor, item));
    return { kind: "details", card, from: button };
  }
  const acted = await actOnButton(context, actor, button);
  const lines = acted.type === "call" ? [holdReply(acted.hold)] : [];
  return { kind: "message", message: replyMessage(...lines), replaces: true };
}
