// Builds the form in which a person edits a call, and turns what they typed back into arguments.
import type { Args } from "../../calls/call.ts";
import { amountsIn, formatted, mapAmounts } from "../../calls/display.ts";
import { type Edit, valueAt, withEdits } from "../../calls/edit.ts";
import { plainMoney } from "../../calls/money.ts";
import { editablePaths } from "../../holds/editable.ts";
import type { HoldView } from "../../holds/view.ts";
import type { Json } from "../../input/json.ts";
import { shorten } from "../../text/shorten.ts";
import {
  type Form,
  type FormField,
  type FormValues,
  reasonField,
} from "../message/form.ts";
import {
  argsWithTexts,
  isMoneyAt,
  type ShownCall,
  withBreaksOf,
  withLineFeeds,
} from "./parse.ts";

const PREFIX = "args.";
const LONGEST_LABEL = 45;
const LONGEST_HINT = 100;
const LONGEST_NAME = 100;
/** Control characters that would not survive a trip through a form field. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const UNTYPABLE = /[\0-\x08\x0b\x0c\x0e-\x1f]/;

interface FormLimits {
  fields: number;
  characters: number;
}

/** A held call, and the edit that a person has made of it so far. */
export interface EditDraft {
  view: HoldView;
  edits: Edit[];
  reason?: string;
}

function shownCall({ view, edits }: EditDraft): ShownCall {
  return { args: withEdits(view.args, edits), display: view.hold.display };
}

function textOf(value: Json): string | undefined {
  if (typeof value !== "string") return JSON.stringify(value);
  const survives =
    withBreaksOf(value, value) === value && !UNTYPABLE.test(value);
  return survives ? withLineFeeds(value) : undefined;
}

/** A field's initial text. Money is shown in its currency's main unit, such as 840.00. */
function shownAt(call: ShownCall, path: string): string | undefined {
  const { args, display } = call;
  if (!isMoneyAt(call, path)) return textOf(valueAt(args, path) ?? null);
  return textOf(
    mapAmounts(display, args, path.split("."), ({ value, unit }) =>
      unit ? plainMoney(String(value), unit) : value,
    ),
  );
}

function hintOf(call: ShownCall, path: string): string {
  const { args, display } = call;
  const value = valueAt(args, path);
  const keys = path.split(".");
  const [amount] = amountsIn(display, args, keys);
  if (amount?.unit && isMoneyAt(call, path)) {
    const example = plainMoney(String(amount.value), amount.unit);
    return typeof value === "object"
      ? `In JSON, with money written as money: ${example} is ${amount.reading}.`
      : `In ${amount.unit.currency}: ${example} is ${amount.reading}.`;
  }
  const reading = display && formatted(display, args, keys);
  if (reading) return `In the same unit as ${value}, which is ${reading}.`;
  if (typeof value === "object") return "In JSON.";
  if (typeof value === "number" || amount)
    return `A number, in the same unit as ${value}.`;
  return typeof value === "boolean" ? "Either true or false." : "Text.";
}

function fieldOf(
  call: ShownCall,
  path: string,
  limits: FormLimits,
): FormField | undefined {
  const name = PREFIX + path;
  const text = shownAt(call, path);
  if (
    text === undefined ||
    text.length > limits.characters ||
    name.length > LONGEST_NAME
  )
    return undefined;
  return {
    name,
    label: shorten(path, LONGEST_LABEL),
    hint: shorten(hintOf(call, path), LONGEST_HINT),
    longest: limits.characters,
    hasLines: /\s/.test(text) || text.length > 60,
    isRequired:
      typeof valueAt(call.args, path) !== "string" || isMoneyAt(call, path),
    value: text,
  };
}

/** Undefined if no editable argument fits. */
export function editForm(
  draft: EditDraft,
  limits: FormLimits,
): Form | undefined {
  const call = shownCall(draft);
  const paths = editablePaths(draft.view.hold, draft.view.args);
  const fitting = paths.flatMap((path) => fieldOf(call, path, limits) ?? []);
  if (fitting.length === 0) return undefined;
  const isWhole =
    fitting.length === paths.length && paths.length <= limits.fields;
  const fields = isWhole ? fitting : fitting.slice(0, limits.fields - 1);
  const omitted = paths.filter(
    (path) => !fields.some(({ name }) => name === PREFIX + path),
  );
  const gap = isWhole
    ? ""
    : ` Not in this form, and unchanged: ${omitted.join(", ")}.`;
  const note = reasonField(
    "Note",
    shorten(`The agent is told this.${gap}`, LONGEST_HINT),
  );
  return {
    title: "Edit, then approve",
    submit: "Preview the edit",
    fields: [...fields, { ...note, value: draft.reason }].slice(
      0,
      limits.fields,
    ),
  };
}

/**
 * The fields of a submitted form that differ from what it showed. Set `mayTrim` for a platform that
 * trims fields by itself.
 */
export function changedTexts(
  draft: EditDraft,
  values: FormValues,
  mayTrim = false,
): [path: string, text: string][] {
  const call = shownCall(draft);
  return Object.entries(values).flatMap(([name, text]) => {
    if (!name.startsWith(PREFIX)) return [];
    const path = name.slice(PREFIX.length);
    const shown = shownAt(call, path);
    const sent = withLineFeeds(text);
    const isSame = sent === shown || (mayTrim && sent === shown?.trim());
    return isSame ? [] : [[path, text]];
  });
}

/** The call's arguments with the `changed` texts applied. */
export function argsOfForm(
  draft: EditDraft,
  limits: FormLimits,
  changed: [path: string, text: string][],
): Args {
  const call = shownCall(draft);
  // Untouched amounts are converted too, because 840.00 is a different number of units in a new
  // currency.
  const amounts = (editForm(draft, limits)?.fields ?? [])
    .filter(({ name }) => name.startsWith(PREFIX))
    .map(({ name, value = "" }) => [name.slice(PREFIX.length), value] as const)
    .filter(([path]) => isMoneyAt(call, path));
  const texts = [...new Map([...amounts, ...changed])];
  return argsWithTexts(
    call,
    texts.map(([path, text]) => ({
      path,
      text,
      isMoney: isMoneyAt(call, path),
    })),
  );
}
