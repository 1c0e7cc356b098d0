// An argument as the text of a form's field, and that text as an argument again.

import type { Args } from "../calls/call.ts";
import { formatted } from "../calls/display.ts";
import { type Edit, valueAt, withEdits } from "../calls/edit.ts";
import { editablePaths, kindOf } from "../holds/editable.ts";
import type { HoldView } from "../holds/view.ts";
import type { Json } from "../input/json.ts";
import { parseStrictJson } from "../input/strict-json.ts";
import { messageOf, Refusal } from "../refusal.ts";
import { shorten } from "../text/shorten.ts";
import { type Form, type FormField, reasonField, type Typed } from "./form.ts";

const PREFIX = "args.";
const LONGEST_LABEL = 45;
const LONGEST_HINT = 100;
const LONGEST_NAME = 100;
/** No field gives these back as they were. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const UNTYPABLE = /[\0-\x08\x0b\x0c\x0e-\x1f]/;

export interface FormRoom {
  fields: number;
  characters: number;
}

const withLineFeeds = (text: string) => text.replace(/\r\n?/g, "\n");

/** A browser sends every line break as CRLF, and chat as LF. The argument keeps its own. */
function withBreaksOf(model: string, text: string): string {
  const lines = withLineFeeds(text);
  return model.includes("\r\n") ? lines.replaceAll("\n", "\r\n") : lines;
}

function textOf(value: Json): string | undefined {
  if (typeof value !== "string") return JSON.stringify(value);
  const survives =
    withBreaksOf(value, value) === value && !UNTYPABLE.test(value);
  return survives ? withLineFeeds(value) : undefined;
}

function hintOf(value: Json, reading: string | undefined): string {
  if (reading) return `In the same unit as ${value}, which is ${reading}.`;
  if (typeof value === "string") return "Text.";
  if (typeof value === "number")
    return `A number, in the same unit as ${value}.`;
  return typeof value === "boolean" ? "Either true or false." : "In JSON.";
}

function fieldOf(
  { hold, args }: HoldView,
  path: string,
  room: FormRoom,
): FormField | undefined {
  const value = valueAt(args, path) ?? null;
  const reading =
    hold.display && formatted(hold.display, args, path.split("."));
  const name = PREFIX + path;
  const text = textOf(value);
  if (
    text === undefined ||
    text.length > room.characters ||
    name.length > LONGEST_NAME
  )
    return undefined;
  return {
    name,
    label: shorten(path, LONGEST_LABEL),
    hint: shorten(hintOf(value, reading), LONGEST_HINT),
    longest: room.characters,
    hasLines: /\s/.test(text) || text.length > 60,
    isRequired: typeof value !== "string",
    value: text,
  };
}

/** Undefined if no editable argument fits. */
export function editForm(view: HoldView, room: FormRoom): Form | undefined {
  const paths = editablePaths(view.hold, view.args);
  const fitting = paths.flatMap((path) => fieldOf(view, path, room) ?? []);
  if (fitting.length === 0) return undefined;
  const isWhole =
    fitting.length === paths.length && paths.length <= room.fields;
  const fields = isWhole ? fitting : fitting.slice(0, room.fields - 1);
  const left = paths.filter(
    (path) => !fields.some(({ name }) => name === PREFIX + path),
  );
  const gap = isWhole
    ? ""
    : ` Not in this form, and unchanged: ${left.join(", ")}.`;
  const note = reasonField(
    "Note",
    shorten(`The agent is told this.${gap}`, LONGEST_HINT),
  );
  return {
    title: "Edit, then approve",
    submit: "Approve as edited",
    fields: [...fields, note].slice(0, room.fields),
  };
}

function readAs(path: string, before: Json, text: string): Json {
  if (typeof before === "string") return withBreaksOf(before, text);
  const words = typeof before === "boolean" ? text.toLowerCase() : text;
  try {
    return parseStrictJson(words.trim());
  } catch (error) {
    const cause = messageOf(error);
    const problem = cause.includes("rounded")
      ? "has more digits than a number can keep."
      : typeof before === "object"
        ? `cannot be read. ${cause}`
        : `must be ${kindOf(before)}, written plainly like ${before}.`;
    throw new Refusal("invalid", `${path} ${problem} Nothing was approved.`);
  }
}

/** The call's arguments, with the text given for each dot path read as that argument's type. */
export function argsWithTexts(
  args: Args,
  texts: [path: string, text: string][],
): Args {
  const edits = texts.map(([path, text]): Edit => {
    const before = valueAt(args, path);
    if (before !== undefined)
      return { path, before, after: readAs(path, before, text) };
    throw new Refusal(
      "invalid",
      `The call has no argument ${shorten(path, 100)}. Nothing was approved.`,
    );
  });
  return withEdits(args, edits);
}

/** The fields of a sent form that differ from the call. `mayTrim`: the form may have trimmed one by itself. */
export function changedTexts(
  args: Args,
  typed: Typed,
  mayTrim = false,
): [string, string][] {
  return Object.entries(typed).flatMap(([name, text]) => {
    if (!name.startsWith(PREFIX)) return [];
    const path = name.slice(PREFIX.length);
    const shown = textOf(valueAt(args, path) ?? null);
    const sent = withLineFeeds(text);
    const isSame = sent === shown || (mayTrim && sent === shown?.trim());
    return isSame ? [] : [[path, text]];
  });
}
