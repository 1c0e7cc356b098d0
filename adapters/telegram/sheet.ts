// Telegram has no forms. A sheet stands in for one: a message with the form's buttons, whose fields
// are filled by replying to prompts. With one field, the reply also sends it.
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
import type { Occasion } from "./answering.ts";
import { type Body, MOST_CHARACTERS, type Place } from "./body.ts";
import { keepDiacritics } from "./diacritics.ts";
import { Text } from "./text.ts";

/** What is left of a message for values, beside the words around them. */
const ROOM_ON_A_SHEET = 2800;
const ROOM_ON_A_PROMPT = MOST_CHARACTERS - 600;
const UNCHANGED_CHARACTERS = 80;

/** By these words a prompt is known after its form has gone. */
export const ASKING = ": reply to this message, ";

export interface Sheet {
  id: string;
  user: Occasion["user"];
  button: Button;
  /** The message whose button opened it. */
  pressed: Place;
  form: Form;
  typed: FormValues;
  /** The sheet's own message. */
  place: Place;
  /** The name of the field that each prompt asks for, by the prompt's message id. */
  prompts: Record<number, string>;
}

type Unsent = Omit<Sheet, "place">;

export interface SheetPress {
  sheet: string;
  action: string;
  /** A field's number, or the `versionOf` the sheet that is sent. */
  detail: string;
}

export function readSheetPress(data: string): SheetPress | undefined {
  const [kind, sheet = "", action = "", detail = ""] = data.split(":");
  return kind === "form" ? { sheet, action, detail } : undefined;
}

/** By this a press sends only the values that were shown above it. */
export function versionOf({ typed }: Unsent): string {
  return sha256(JSON.stringify(typed)).slice(0, 8);
}

/** The field of a form that a single reply completes. An edit is always shown before it is approved. */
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

function addFields(text: Text, { form, typed }: Unsent) {
  const room = ROOM_ON_A_SHEET / Math.max(Object.keys(typed).length, 1);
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

export function sheetBody(sheet: Unsent): Body {
  const { id, form, user } = sheet;
  const key = (text: string, ...data: unknown[]): InlineKeyboardButton => ({
    text,
    callback_data: ["form", id, ...data].join(":"),
  });
  const submit = (label: string) => key(label, "send", versionOf(sheet));
  const cancel = key("Cancel", "cancel");
  const text = new Text().own(form.title, "bold").own(" · for ");
  text.mention(visibleLine(user.first_name), user.id);
  const only = onlyFieldOf(form);
  if (only) {
    const bare = submit(`${form.submit}, leaving ${only.label} empty`);
    const rows = only.isRequired ? [[cancel]] : [[bare], [cancel]];
    return { text, markup: { inline_keyboard: rows } };
  }
  addFields(text, sheet);
  const changes = form.fields.map(({ label }, index) => [
    key(`✎ ${keepDiacritics(visibleLine(label))}`, "field", index),
  ]);
  const rows = [...changes, [submit(form.submit), cancel]];
  return { text, markup: { inline_keyboard: rows } };
}

/** In a group, only the person whom it mentions is made to reply. */
export function promptBody(sheet: Sheet, field: FormField): Body<ForceReply> {
  const { user, typed } = sheet;
  const text = new Text().untrusted(visibleLine(field.label), "bold");
  text.own(ASKING);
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
  const isGroup = sheet.place.chat !== user.id;
  return { text, markup: { force_reply: true, selective: isGroup } };
}
