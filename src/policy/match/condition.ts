import { RECIPIENT_KEY } from "../../calls/arguments-at.ts";
import type { Args, Call } from "../../calls/call.ts";
import { currenciesOf } from "../../calls/money.ts";
import { isRedacted } from "../../calls/redacted.ts";
import { argumentsRead } from "../../effects/tools/call.ts";
import type { Json } from "../../input/json.ts";
import { holdsMask } from "../../secrets/mask.ts";
import { shellQuoted } from "../../text/shell-quote.ts";
import { type Answer, flipped, NO, UNSURE } from "./answer.ts";
import type { Bounds } from "./bounds.ts";
import type { Trait, Traits } from "./traits.ts";

/** The part of a condition that says which values meet it. It is plain data, and is stored under these names. */
export interface ConditionData {
  /** The dot path as written. Empty for a condition on the whole call. */
  arg: string;
  negate: boolean;
  /** Its `match`, as written. Empty if it has bounds, or is on `effect` or `place`. */
  patterns: string[];
  bounds?: Bounds;
  traits?: Pick<Traits, "key" | "listed">;
  /** How the argument is read, such as `shell`. */
  kinds: string[];
  /** For a condition on `to`: the other recipients' keys, such as `cc`, that it skips since its rule tests them too. */
  leaves: string[];
}

export interface Matcher {
  patterns: string[];
  /** Tests one value, before `negate` is applied. */
  test(value: string | number | boolean, call: Call): Answer;
  /** A matcher for each half of the patterns, to find out which of them fit a call. */
  halves?(): Matcher[];
}

export interface Condition extends ConditionData, Matcher {
  /** The keys in `arg`. */
  path: string[];
  line: number;
  /** As in a rule's name: `amount > 50000`. */
  label: string;
  traits?: Traits;
  /** A list is tested as the words of one command, as well as item by item. */
  joinsLists?: boolean;
  /** For a condition on `to` that also reads the `cc` and `bcc` beside it: the index of `to` in `path`. */
  recipientStep?: number;
  /** For an allow's bounds: an amount in any other currency is unsure. */
  currency?: string;
}

const MAX_DEPTH = 64;
const INDEX = /^\d+$/;

function isBlank(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.every((one) => one === "");
  return value === null || value === undefined || value === "";
}

/** Mail also goes to `cc` and `bcc`, and some tools accept those keys in any case. */
function otherRecipients(parent: Args, own: string, { leaves }: Condition) {
  return Object.keys(parent)
    .filter(
      (key) => key !== own && RECIPIENT_KEY.test(key) && !leaves.includes(key),
    )
    .map((key) => parent[key])
    .filter((value) => !isBlank(value));
}

const asOneCommand = (words: Json[]) =>
  words
    .map((word) => shellQuoted(typeof word === "object" ? "" : `${word}`))
    .join(" ");

/** The values that the condition's path leads to. Null stands for one that is missing. */
function valuesRead(condition: Condition, args: Args): Json[] {
  const { path, joinsLists, recipientStep } = condition;

  /** `step` is the index of the next key in the path, and `depth` counts the lists on the way. */
  function walk(value: Json | undefined, step: number, depth: number): Json[] {
    const key = path[step];
    if (Array.isArray(value)) return walkList(value, step, depth);
    if (key === undefined) return [value ?? null];
    if (typeof value !== "object" || value === null) return [null];
    const child = Object.hasOwn(value, key) ? value[key] : null;
    if (step !== recipientStep) return walk(child, step + 1, depth);
    const recipients = [child, ...otherRecipients(value, key, condition)];
    return recipients.flatMap((one) => walk(one, step + 1, depth));
  }

  function walkList(list: Json[], step: number, depth: number): Json[] {
    const key = path[step];
    if (key === "length") return walk(list.length, step + 1, depth);
    if (key && INDEX.test(key)) return walk(list[Number(key)], step + 1, depth);
    if (list.length === 0) return [null];
    if (depth > MAX_DEPTH) return [list];
    const items = list.flatMap((item) => walk(item, step, depth + 1));
    return joinsLists && !key ? [asOneCommand(list), ...items] : items;
  }

  // A condition on the whole call is tested once, and ignores the value.
  return path.length > 0 ? walk(args, 0, 0) : [""];
}

function testValue(condition: Condition, value: Json, call: Call): Answer {
  if (typeof value !== "object") return condition.test(value, call);
  const { bounds, negate, patterns } = condition;
  if (value !== null || bounds) return UNSURE;
  // A negated `match: "*"` means "not given", so it is sure of a missing value.
  return negate && !patterns.includes("*") ? UNSURE : NO;
}

export function testCondition(condition: Condition, call: Call): Answer {
  const { arg, currency, negate } = condition;
  const isOtherCurrency =
    currency && currenciesOf(call.args, arg).some((one) => one !== currency);
  if (isOtherCurrency) return UNSURE;
  let answer = 0;
  for (const value of valuesRead(condition, call.args)) {
    answer |= testValue(condition, value, call);
    if (answer === UNSURE) break;
  }
  return (negate ? flipped(answer) : answer) || NO;
}

/** The effects or places that a condition finds in a call. */
export function traitsOf(condition: Condition, call: Call): Trait[] {
  const { traits } = condition;
  if (!traits) return [];
  return valuesRead(condition, call.args)
    .filter((value) => typeof value !== "object")
    .flatMap((value) => traits.of(String(value), call));
}

/** Whether something that the condition reads was masked or cut when the call was stored. */
export function readsLost({ arg, path, traits }: Condition, call: Call) {
  const { args, workspace } = call;
  if (traits && holdsMask([args.cwd, workspace])) return true;
  if (arg !== "") return isRedacted(args, path);
  return argumentsRead(call).some((key) => isRedacted(args, [key]));
}
