import { textField } from "../../src/cards/arguments.ts";
import type { Button } from "../../src/cards/button.ts";
import {
  argsWithTexts,
  changedTexts,
  editForm,
} from "../../src/cards/edit-form.ts";
import { CHAT_FORM, type Form, type Typed } from "../../src/cards/form.ts";
import { line, type Message } from "../../src/cards/message.ts";
import type { Fullness } from "../../src/cards/platform.ts";
import { holdNews, note, refusalNews } from "../../src/cards/replies.ts";
import type { Context } from "../../src/operations/context.ts";
import { actOnItem } from "../../src/operations/desk/act.ts";
import { readHold } from "../../src/operations/holds/read.ts";
import { readToEdit } from "../../src/operations/holds/read-to-edit.ts";
import { Refusal } from "../../src/refusal.ts";
import type { ChatActor } from "../../src/team/actor.ts";

/** The form behind Edit, or a note of where else to edit. */
export async function formToEdit(
  context: Context,
  actor: ChatActor,
  { item, round }: Button,
): Promise<Form | Message> {
  const view = await readToEdit(context, actor, item, round);
  return (
    editForm(view, CHAT_FORM) ??
    note(
      line(
        "What can be edited in this call does not fit a form here. ",
        { kind: "link", url: `${view.url}/edit`, text: "Edit it on the web" },
        ".",
      ),
    )
  );
}

/** Approves what was typed. A refusal comes back with the longer texts, since the form has closed on them. */
export async function sendEdit(
  context: Context,
  actor: ChatActor,
  { item, round }: Button,
  typed: Typed | undefined,
  fullness: Fullness,
): Promise<{ isTaken: boolean; news: Message }> {
  if (!typed)
    throw new Refusal(
      "invalid",
      "No form came with that press. Press Edit again.",
    );
  const { args } = await readHold(context, actor, item);
  const texts = changedTexts(args, typed, true);
  try {
    const acted = await actOnItem(context, actor, item, {
      action: "approve",
      round,
      reason: typed.reason,
      args: argsWithTexts(args, texts),
    });
    const lines = acted.type === "call" ? [holdNews(acted.hold)] : [];
    return { isTaken: true, news: note(...lines) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const bare = note(refusalNews(error.message));
    const kept = texts
      .filter(([, text]) => /\s/.test(text.trim()))
      .map(([path, text]) => textField(`What you typed for ${path}`, text));
    const whole = { ...bare, blocks: [...bare.blocks, ...kept] };
    return { isTaken: false, news: fullness(whole) <= 1 ? whole : bare };
  }
}
