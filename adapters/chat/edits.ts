// Editing a held call: the form, the preview of its changes, and the approval from that preview.
import {
  argsOfForm,
  changedTexts,
  editForm,
} from "../../src/cards/edit/form.ts";
import { previewCard } from "../../src/cards/edit/preview.ts";
import { textField } from "../../src/cards/hold/arguments.ts";
import type { Button } from "../../src/cards/message/button.ts";
import { CHAT_FORM, type FormValues } from "../../src/cards/message/form.ts";
import { buttonRow, line } from "../../src/cards/message/message.ts";
import { holdReply, refusalReply } from "../../src/cards/replies.ts";
import {
  readDraft,
  savePreview,
} from "../../src/operations/desk/edit-preview.ts";
import { actOnButton } from "../../src/operations/desk/press.ts";
import { Refusal } from "../../src/refusal.ts";
import {
  type ChatRequest,
  type FormReply,
  inPlace,
  newMessage,
  type Reply,
} from "./replies.ts";

export async function openEditForm(
  { context, actor }: ChatRequest,
  button: Button,
): Promise<FormReply | Reply> {
  const draft = await readDraft(context, actor, button.item, button.round);
  const form = editForm(draft, CHAT_FORM);
  if (form) return { kind: "form", form, button };
  const advice = line(
    "What can be edited in this call does not fit a form here. ",
    { kind: "link", url: `${draft.view.url}/edit`, text: "Edit it on the web" },
    ".",
  );
  return newMessage(advice);
}

/** Shows a submitted form as before and after. Nothing is approved yet. */
export async function previewEdit(
  { context, actor, fullness }: ChatRequest,
  { item, round }: Button,
  values: FormValues,
): Promise<Reply> {
  const original = await readDraft(context, actor, item, round);
  const texts = changedTexts(original, values, true);
  try {
    const { id, draft } = await savePreview(context, actor, original, {
      args: argsOfForm(original, CHAT_FORM, texts),
      reason: values.reason ?? original.reason,
    });
    const from: Button = { action: "edit", item: id };
    return { kind: "details", card: previewCard(id, draft), from };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const refusal = refusalReply(error.message);
    const again = buttonRow([
      { action: "edit", label: "Edit again", item, round },
    ]);
    // The form has closed, so texts of more than a word are given back for the person to copy.
    const typed = texts
      .filter(([, text]) => /\s/.test(text.trim()))
      .map(([path, text]) => textField(`What you typed for ${path}`, text));
    const full = newMessage([refusal, ...typed, ...again]);
    return fullness(full.message) <= 1 ? full : newMessage([refusal, ...again]);
  }
}

/** Approves the edit, or shows another page of its preview. */
export async function pressOnPreview(
  { context, actor }: ChatRequest,
  button: Button,
): Promise<Reply | undefined> {
  const { action, item } = button;
  if (action !== "approve") {
    const card = previewCard(item, await readDraft(context, actor, item));
    return { kind: "details", card, from: button };
  }
  const acted = await actOnButton(context, actor, button);
  return acted.type === "call" ? inPlace(holdReply(acted.hold)) : undefined;
}
