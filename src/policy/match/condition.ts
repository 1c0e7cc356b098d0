import { RECIPIENT_KEY } from "../../calls/arguments-at.ts";
import type { Args, Call } from "../../calls/call.ts";
import { isRedacted } from "../../calls/redacted.ts";
import { argumentsRead } from "../../effects/tools/call.ts";
import type { Json } from "../../input/json.ts";
import { holdsMask } from "../../secrets/mask.ts";
import { type Answer, flipped, NO, UNSURE } from "./answer.ts";
import type { Bounds } from "./readings/bounds.ts";
import type { Trait, Traits } from "./traits.ts";

/** A condition in words. */
export interface Words {
  /** For a rule's name: `amount > 50000`. */
  label: string;
  /** For a call that meets it: `amount is over 50000`. */
  sentence: string;
  /** For a call that may meet it. */
  doubt: string;
}

/** Tests values against a list of patterns, or against a condition's bounds, effects or places. */
export interface Matcher {
  /** As written. Empty unless the condition has a `match`. */
  patterns: string[];
  /** Tests one value, before `negate` is applied. */
  test(value: string | number | boolean, call: Call): Answer;
  /** Tests a list as one value. Its items are also tested one by one. */
  testList?(values: Json[], call: Call): Answer;
  /** A matcher for each half of the patterns, to find out which of them fit a call. */
  halves?(): Matcher[];
}

/** What a condition does with the argument that it is given. */
export interface Comparison extends Matcher {
  bounds?: Bounds;
  /** For a condition on `effect` or `place`. */
  traits?: Traits;
  /** The names of the readings in use, such as `shell`. */
  kinds: string[];
  /** The answer, before `negate` is applied, for an argument that is not given. */
  whenMissing: Answer;
  /** Its words, negated or not. With `only`, they name just those of its patterns, effects or places. */
  describe(negated: boolean, only?: string[]): Words;
}

export interface Condition extends Comparison {
  /** The dot path as written, and its keys. Empty for a condition on the whole call. */
  arg: string;
  path: string[];
  line: number;
  negate: boolean;
  label: string;
  /** For a condition on `to` that also reads the `cc` and `bcc` beside it: the index of `to` in `path`. */
  recipientStep?: number;
  /** The keys among `cc` and `bcc` that it leaves to other conditions of its rule. */
  leaves: string[];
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

/** Follows the condition's path through the call's arguments, and combines the answers for all values at its end. */
function testArguments(condition: Condition, call: Call): Answer {
  const { path, whenMissing } = condition;

  /** `step` is the index of the next key in the path, and `depth` counts the lists on the way. */
  function walk(value: Json | undefined, step: number, depth: number): Answer {
    if (value === null || value === undefined) return whenMissing;
    if (Array.isArray(value)) return walkList(value, step, depth);
    const key = path[step];
    if (typeof value !== "object") {
      return key === undefined ? condition.test(value, call) : whenMissing;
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
    let answer = key ? 0 : (condition.testList?.(list, call) ?? 0);
    for (const item of list) {
      answer |= walk(item, step, depth + 1);
      if (answer === UNSURE) break;
    }
    return answer;
  }

  return path.length > 0 ? walk(call.args, 0, 0) : condition.test("", call);
}

export function testCondition(condition: Condition, call: Call): Answer {
  const answer = testArguments(condition, call);
  return (condition.negate ? flipped(answer) : answer) || NO;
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
  const { joined } = traits;
  const testList = joined && ((values: Json[]) => test(joined(values)));
  testArguments({ ...condition, test, testList }, call);
  return found.flat();
}

/** Whether something that the condition reads was masked or cut when the call was stored. */
export function readsLost({ arg, path, traits }: Condition, call: Call) {
  const { args, workspace } = call;
  if (traits && holdsMask([args.cwd, workspace])) return true;
  if (arg !== "") return isRedacted(args, path);
  return argumentsRead(call).some((key) => isRedacted(args, [key]));
}
