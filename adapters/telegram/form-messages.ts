// Draws the two messages that stand in for a form: the form with its buttons, and a field's prompt.
import type { ForceReply, InlineKeyboardButton } from "grammy/types";
import type { Button } from "../../src/cards/message/button.ts";
import { exactBox, startOf } from "../../src/cards/message/exact-text.ts";
import type {
  Form,
  FormField,
  FormValues,
} from "../../src/cards/message/form.ts";
import { sha256 } from "../../src/text/hash.ts";
import { visibleLine } from "../../src/text/visible.ts";
import { type Body, MAX_CHARACTERS, type MessageRef } from "./body.ts";
import { keepDiacritics, Text } from "./text.ts";

/** How many characters of a message are left for values. */
const ROOM_ON_A_FORM = 2800;
const ROOM_ON_A_PROMPT = MAX_CHARACTERS - 600;
const UNCHANGED_CHARACTERS = 80;

/** These words identify a prompt, even after its form has closed. */
export const PROMPT_MARK = ": reply to this message, ";

/** A form that someone is filling in, as it is kept in Redis. */
export interface OpenForm {
  id: string;
  user: { id: number; first_name: string };
  button: Button;
  /** The message whose button opened it. */
  pressed: MessageRef;
  form: Form;
  typed: FormValues;
  /** The form's own message. */
  place: MessageRef;
  /** The name of the field that each prompt asks for, by the prompt's message id. */
  prompts: Record<number, string>;
}

type UnsentForm = Omit<OpenForm, "place">;

export interface FormPress {
  formId: string;
  action: string;
  /** For `field`, the field's index. For `send`, the `versionOf` the form. */
  detail: string;
}

export function readFormPress(data: string): FormPress | undefined {
  const [kind, formId = "", action = "", detail = ""] = data.split(":");
  return kind === "form" ? { formId, action, detail } : undefined;
}

/** The submit button carries this, so that it submits only the values that were shown above it. */
export function versionOf({ typed }: UnsentForm): string {
  return sha256(JSON.stringify(typed)).slice(0, 8);
}

/** The one field of a form that a single reply submits. An edit's form is never submitted that way. */
export function onlyFieldOf({ fields }: Form): FormField | undefined {
  const [first, second] = fields;
  return second || first?.value !== undefined ? undefined : first;
}

function addValue(text: Text, value: string, room: number) {
  const whole = keepDiacritics(exactBox(value));
  const start = startOf(whole, room);
  text.box(start);
  if (start !== whole)
    text.next().own(`… and ${whole.length - start.length} more`, "italic");
}

function addFields(text: Text, { form, typed }: UnsentForm) {
  const room = ROOM_ON_A_FORM / Math.max(Object.keys(typed).length, 1);
  for (const { name, label, hint, value } of form.fields) {
    const given = typed[name];
    text.add("\n\n").untrusted(visibleLine(label), "bold");
    if (given !== undefined) {
      text.own(" (as you typed it)", "italic");
      addValue(text, given, Math.floor(room) - UNCHANGED_CHARACTERS);
    } else if (value) addValue(text, value, UNCHANGED_CHARACTERS);
    else text.own(": ").untrusted(visibleLine(hint));
  }
}

export function formBody(open: UnsentForm): Body {
  const { id, form, user } = open;
  const button = (text: string, ...data: unknown[]): InlineKeyboardButton => ({
    text,
    callback_data: ["form", id, ...data].join(":"),
  });
  const submit = (label: string) => button(label, "send", versionOf(open));
  const cancel = button("Cancel", "cancel");
  const text = new Text().own(form.title, "bold").own(" · for ");
  text.mention(visibleLine(user.first_name), user.id);
  const only = onlyFieldOf(form);
  if (only) {
    const submitEmpty = submit(`${form.submit}, leaving ${only.label} empty`);
    const rows = only.isRequired ? [[cancel]] : [[submitEmpty], [cancel]];
    return { text, markup: { inline_keyboard: rows } };
  }
  addFields(text, open);
  const changes = form.fields.map(({ label }, index) => [
    button(`✎ ${keepDiacritics(visibleLine(label))}`, "field", index),
  ]);
  const rows = [...changes, [submit(form.submit), cancel]];
  return { text, markup: { inline_keyboard: rows } };
}

/** In a group, Telegram asks for a reply only from the person whom the prompt mentions. */
export function promptBody(open: OpenForm, field: FormField): Body<ForceReply> {
  const { user, typed } = open;
  const text = new Text().untrusted(visibleLine(field.label), "bold");
  text.own(PROMPT_MARK);
  text.mention(visibleLine(user.first_name), user.id).own(".");
  text.next().untrusted(visibleLine(field.hint));
  const value = typed[field.name] ?? field.value;
  if (value) {
    const isExact =
      keepDiacritics(exactBox(value)) === value &&
      !value.includes("\t") &&
      value.length <= ROOM_ON_A_PROMPT;
    const advice = isExact
      ? "Your reply replaces all of this, which you can copy:"
      : "Your reply replaces all of this. Do not copy it, since it is cut or has signs for hidden characters:";
    addValue(text.next().own(advice), value, ROOM_ON_A_PROMPT);
  }
  const isGroup = open.place.chat !== user.id;
  return { text, markup: { force_reply: true, selective: isGroup } };
}
