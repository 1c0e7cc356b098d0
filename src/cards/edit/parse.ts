// Parses typed text as the type of the argument that it replaces.
import type { Args } from "../../calls/call.ts";
import {
  type Amount,
  amountsIn,
  type Display,
  mapAmounts,
} from "../../calls/display.ts";
import { type Edit, valueAt, withEdits } from "../../calls/edit.ts";
import { plainMoney, readMoney } from "../../calls/money.ts";
import { describeType } from "../../holds/editable.ts";
import type { Json } from "../../input/json.ts";
import { parseStrictJson } from "../../input/strict-json.ts";
import { messageOf, Refusal } from "../../refusal.ts";
import { shorten } from "../../text/shorten.ts";

const JSON_STRING_OR_NUMBER = /"(?:\\.|[^"\\])*"|(-?\d[\d.eE+-]*)/g;

/** A call's arguments, and how its policy shows them. */
export interface ShownCall {
  args: Args;
  display?: Display;
}

export interface TypedText {
  path: string;
  text: string;
  /** Its amounts are written as money, and not in the agent's unit. */
  isMoney: boolean;
}

export const withLineFeeds = (text: string) => text.replace(/\r\n?/g, "\n");

/**
 * Gives `text` the same kind of line break as `model`. Browsers send CRLF and chat sends LF,
 * whatever the argument had.
 */
export function withBreaksOf(model: string, text: string): string {
  const lines = withLineFeeds(text);
  return model.includes("\r\n") ? lines.replaceAll("\n", "\r\n") : lines;
}

const amountsAt = ({ args, display }: ShownCall, path: string) =>
  amountsIn(display, args, path.split("."));

/** Whether the argument is or contains money, and every amount in it has a known currency. */
export function isMoneyAt(call: ShownCall, path: string): boolean {
  const amounts = amountsAt(call, path);
  return amounts.length > 0 && amounts.every(({ reading }) => reading);
}

function refuse(path: string, problem: string): never {
  throw new Refusal(
    "invalid",
    `${shorten(path, 100)} ${problem} Nothing was approved.`,
  );
}

function readAs(path: string, before: Json, text: string): Json {
  if (typeof before === "string") return withBreaksOf(before, text);
  const words = typeof before === "boolean" ? text.toLowerCase() : text;
  try {
    return parseStrictJson(words.trim());
  } catch (error) {
    const cause = messageOf(error);
    if (cause.includes("rounded"))
      refuse(path, "has more digits than a number can keep.");
    if (typeof before === "object") refuse(path, `cannot be read. ${cause}`);
    refuse(
      path,
      `must be ${describeType(before)}, written plainly like ${before}.`,
    );
  }
}

const decimalsOf = ({ value }: Amount) =>
  String(value).split(".")[1]?.length ?? 0;

/** Converts typed money to the agent's unit, as a number or as text to match the original amount, `model`. */
function inAgentsUnit({ path, value, unit }: Amount, model: Amount): Json {
  if (!unit)
    refuse(
      path,
      "is in a currency that the desk does not know. Use a three-letter code such as USD.",
    );
  const unchanged = plainMoney(String(model.value), unit);
  if (value === unchanged) return model.value;
  // Allow more decimals than the currency has only if the original amount had them.
  const places = Math.max(unit.places, decimalsOf(model));
  let digits: string;
  try {
    digits = readMoney(String(value), unit, places);
  } catch (error) {
    refuse(path, messageOf(error));
  }
  const plain = plainMoney(digits, unit);
  if (plain === unchanged) return model.value;
  if (typeof model.value === "number") return Number(digits);
  const hasDecimals = decimalsOf(model) > 0 || digits.includes(".");
  return hasDecimals ? plain : digits;
}

/** Parses JSON but keeps each number as typed, since parsing would turn 90.00 into 90. */
function withNumbersAsTyped(json: string): Json {
  return JSON.parse(
    json.replace(JSON_STRING_OR_NUMBER, (token, number) =>
      number ? `"${number}"` : token,
    ),
  );
}

/** Someone who types 90.00 for an amount in cents probably means ninety dollars, so refuse to guess. */
function refuseDecimalCents(call: ShownCall, edit: Edit, text: string): void {
  const { path, before, after } = edit;
  const isDecimal = (amount: Amount) =>
    amount.isInCents && decimalsOf(amount) > 0;
  if (typeof before === "boolean" || amountsAt(call, path).some(isDecimal))
    return;
  const asTyped =
    typeof before === "string" ? after : withNumbersAsTyped(text.trim());
  const args = withEdits(call.args, [{ ...edit, after: asTyped }]);
  const unclear = amountsAt({ ...call, args }, path).find(isDecimal);
  if (unclear)
    refuse(
      unclear.path,
      `is counted in its currency's smallest unit, such as cents, so ${shorten(String(unclear.value), 40)} is unclear. Write a whole number in that unit.`,
    );
}

/** The call's arguments with the typed texts applied. Amounts are read in the edited call's currency. */
export function argsWithTexts(call: ShownCall, texts: TypedText[]): Args {
  const edits = texts.map(({ path, text, isMoney }): Edit => {
    const before = valueAt(call.args, path);
    if (before === undefined)
      throw new Refusal(
        "invalid",
        `The call has no argument ${shorten(path, 100)}. Nothing was approved.`,
      );
    if (isMoney && typeof before !== "object")
      return { path, before, after: text };
    const edit = { path, before, after: readAs(path, before, text) };
    if (!isMoney) refuseDecimalCents(call, edit, text);
    return edit;
  });
  const typed = withEdits(call.args, edits);
  const converted = edits.map((edit, at): Edit => {
    const models = amountsAt(call, edit.path);
    const [first] = models;
    if (!first || !texts[at]?.isMoney) return edit;
    const after = mapAmounts(
      call.display,
      typed,
      edit.path.split("."),
      (amount) =>
        inAgentsUnit(
          amount,
          models.find(({ path }) => path === amount.path) ?? first,
        ),
    );
    return { ...edit, after };
  });
  return withEdits(call.args, converted);
}
