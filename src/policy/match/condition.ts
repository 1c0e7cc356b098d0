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

/** Follows the condition's path through the call's arguments, and combines the answers for all values at its end. */
function testArguments(condition: Condition, call: Call): Answer {
  const { path, bounds, negate, patterns, joinsLists, test } = condition;
  // A negated `match: "*"` means "not given", so it is sure of a missing value.
  const whenMissing =
    bounds || (negate && !patterns.includes("*")) ? UNSURE : NO;

  /** `step` is the index of the next key in the path, and `depth` counts the lists on the way. */
  function walk(value: Json | undefined, step: number, depth: number): Answer {
    if (value === null || value === undefined) return whenMissing;
    if (Array.isArray(value)) return walkList(value, step, depth);
    const key = path[step];
    if (typeof value !== "object") {
      return key === undefined ? test(value, call) : whenMissing;
    }
    if (key === undefined) return UNSURE;
    const child = Object.hasOwn(value, key) ? value[key] : undefined;
    let answer = walk(child, step + 1, depth);
    if (step !== condition.recipientStep) return answer;
    for (const copy of otherRecipients(value, key, condition)) {
      answer |= walk(copy, step + 1, depth);
    }
    return answer;
  }

  function walkList(list: Json[], step: number, depth: number): Answer {
    const key = path[step];
    if (key === "length") return walk(list.length, step + 1, depth);
    if (key && INDEX.test(key)) return walk(list[Number(key)], step + 1, depth);
    if (list.length === 0) return whenMissing;
    if (depth > MAX_DEPTH) return UNSURE;
    let answer = joinsLists && !key ? test(asOneCommand(list), call) : 0;
    for (const item of list) {
      answer |= walk(item, step, depth + 1);
      if (answer === UNSURE) break;
    }
    return answer;
  }

  return path.length > 0 ? walk(call.args, 0, 0) : test("", call);
}

export function testCondition(condition: Condition, call: Call): Answer {
  const { arg, currency, negate } = condition;
  if (
    currency &&
    currenciesOf(call.args, arg).some((one) => one !== currency)
  ) {
    return UNSURE;
  }
  const answer = testArguments(condition, call);
  return (negate ? flipped(answer) : answer) || NO;
}

/** The effects or places that a condition finds in a call. */
export function traitsOf(condition: Condition, call: Call): Trait[] {
  const { traits } = condition;
  if (!traits) return [];
  const found: Trait[][] = [];
  const test = (value: Json) => {
    found.push(traits.of(String(value), call));
    return 0;
  };
  testArguments({ ...condition, test }, call);
  return found.flat();
}

/** Whether something that the condition reads was masked or cut when the call was stored. */
export function readsLost({ arg, path, traits }: Condition, call: Call) {
  const { args, workspace } = call;
  if (traits && holdsMask([args.cwd, workspace])) return true;
  if (arg !== "") return isRedacted(args, path);
  return argumentsRead(call).some((key) => isRedacted(args, [key]));
}
