import { RECIPIENT_KEY } from "../../calls/arguments-at.ts";
import type { Args, Call } from "../../calls/call.ts";
import { isRedacted } from "../../calls/redacted.ts";
import { argumentsRead } from "../../effects/tools/call.ts";
import type { Json } from "../../input/json.ts";
import { holdsMask } from "../../secrets/mask.ts";
import { type Answer, flipped, NO, UNSURE } from "./answer.ts";
import type { Bounds } from "./readings/bounds.ts";
import type { Trait, Traits } from "./traits.ts";

/** `amount > 50000`, the same as a sentence, and the sentence for when it is unsure. */
export interface Words {
  label: string;
  sentence: string;
  doubt: string;
}

/** The part of a condition that comes from its patterns. */
export type Part = Pick<Condition, "patterns" | "test" | "testList" | "halves">;

export type Comparison = Omit<
  Condition,
  "arg" | "path" | "line" | "negate" | "leaves"
>;

export interface Condition extends Words {
  /** The dot path as written, and its keys. Empty for a condition on the whole call. */
  arg: string;
  path: string[];
  line: number;
  negate: boolean;
  /** As written; none for bounds. */
  patterns: string[];
  bounds?: Bounds;
  /** For a condition on `effect` or `place`. */
  traits?: Traits;
  /** The names of the readings in use. */
  kinds: string[];
  /** For a call that does not meet it. */
  opposite: Words;
  /** Where any one of several patterns may fit: the means to find which, and to name just those. */
  halves?(): Part[];
  wordsFor?(patterns: string[]): Words;
  /** The answer, before `negate`, for an argument that is not given. */
  whenMissing: Answer;
  /** Tests one value, before `negate`. */
  test(value: string | number | boolean, call: Call): Answer;
  /** A reading of a whole list, beside those of its elements. */
  testList?(values: Json[], call: Call): Answer;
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

function walkList(
  condition: Condition,
  call: Call,
  list: Json[],
  step: number,
  depth: number,
): Answer {
  const key = condition.path[step];
  if (key === "length")
    return walk(condition, call, list.length, step + 1, depth);
  if (key !== undefined && INDEX.test(key)) {
    return walk(condition, call, list[Number(key)], step + 1, depth);
  }
  if (list.length === 0) return condition.whenMissing;
  if (depth > MAX_DEPTH) return UNSURE;
  let answer = key === undefined ? (condition.testList?.(list, call) ?? 0) : 0;
  for (const one of list) {
    answer |= walk(condition, call, one, step, depth + 1);
    if (answer === UNSURE) break;
  }
  return answer;
}

/** Mail also goes to `cc` and `bcc`, and some tools take those keys in any case. */
function walkCopies(
  condition: Condition,
  call: Call,
  parent: Args,
  step: number,
  depth: number,
): Answer {
  let answer = 0;
  for (const key in parent) {
    if (key.length > 3 || key === condition.path[step]) continue;
    if (!RECIPIENT_KEY.test(key) || isBlank(parent[key])) continue;
    if (condition.leaves.includes(key)) continue;
    answer |= walk(condition, call, parent[key], step + 1, depth);
  }
  return answer;
}

function walk(
  condition: Condition,
  call: Call,
  value: Json | undefined,
  step: number,
  depth: number,
): Answer {
  if (value === null || value === undefined) return condition.whenMissing;
  const key = condition.path[step];
  if (typeof value !== "object") {
    return key === undefined
      ? condition.test(value, call)
      : condition.whenMissing;
  }
  if (Array.isArray(value))
    return walkList(condition, call, value, step, depth);
  if (key === undefined) return UNSURE;
  const child = Object.hasOwn(value, key) ? value[key] : undefined;
  const answer = walk(condition, call, child, step + 1, depth);
  if (condition.recipientStep !== step) return answer;
  return answer | walkCopies(condition, call, value, step, depth);
}

function walkCall(condition: Condition, call: Call): Answer {
  if (condition.arg === "") return condition.test("", call);
  return walk(condition, call, call.args, 0, 0);
}

export function testCondition(condition: Condition, call: Call): Answer {
  const answer = walkCall(condition, call);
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
  walkCall({ ...condition, test, testList }, call);
  return found.flat();
}

/** Whether a stored call lacks something that the condition reads. */
export function readsLost({ arg, path, traits }: Condition, call: Call) {
  const { args, workspace } = call;
  if (traits && holdsMask([args.cwd, workspace])) return true;
  if (arg !== "") return isRedacted(args, path);
  return argumentsRead(call).some((key) => isRedacted(args, [key]));
}
