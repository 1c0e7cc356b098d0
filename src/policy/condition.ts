import type { Args } from "../calls/call.ts";
import type { Json } from "../input/json.ts";
import { type Answer, flipped, NO, UNSURE } from "./answer.ts";
import type { Bounds } from "./readings/bounds.ts";

/** `amount > 50000`, the same as a sentence, and the sentence for when it is unsure. */
export interface Words {
  label: string;
  sentence: string;
  doubt: string;
}

/** The part of a condition that comes from its patterns. */
export type Part = Pick<Condition, "patterns" | "test" | "testList" | "halves">;

export interface Condition extends Words {
  /** The dot path as written, and its keys. */
  arg: string;
  path: string[];
  line: number;
  negate: boolean;
  /** As written; none for bounds. */
  patterns: string[];
  bounds?: Bounds;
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
  test(value: string | number | boolean): Answer;
  /** A reading of a whole list, beside those of its elements. */
  testList?(values: Json[]): Answer;
  /** Where in the path `to` stands, and which keys beside it the rule judges itself. */
  copies?: { at: number; named: string[] };
}

const MAX_DEPTH = 64;
const RECIPIENT_KEY = /^(?:to|b?cc)$/i;
const INDEX = /^\d+$/;

function isBlank(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.every((one) => one === "");
  return value === null || value === undefined || value === "";
}

function walkList(
  condition: Condition,
  list: Json[],
  step: number,
  depth: number,
): Answer {
  const key = condition.path[step];
  if (key === "length") return walk(condition, list.length, step + 1, depth);
  if (key !== undefined && INDEX.test(key)) {
    return walk(condition, list[Number(key)], step + 1, depth);
  }
  if (list.length === 0) return condition.whenMissing;
  if (depth > MAX_DEPTH) return UNSURE;
  let answer = key === undefined ? (condition.testList?.(list) ?? 0) : 0;
  for (const one of list) {
    answer |= walk(condition, one, step, depth + 1);
    if (answer === UNSURE) break;
  }
  return answer;
}

/** Mail also goes to `cc` and `bcc`, and some tools take those keys in any case. */
function walkCopies(
  condition: Condition,
  parent: Args,
  step: number,
  depth: number,
): Answer {
  let answer = 0;
  for (const key in parent) {
    if (key.length > 3 || key === condition.path[step]) continue;
    if (!RECIPIENT_KEY.test(key) || isBlank(parent[key])) continue;
    if (condition.copies?.named.includes(key)) continue;
    answer |= walk(condition, parent[key], step + 1, depth);
  }
  return answer;
}

function walk(
  condition: Condition,
  value: Json | undefined,
  step: number,
  depth: number,
): Answer {
  if (value === null || value === undefined) return condition.whenMissing;
  const key = condition.path[step];
  if (typeof value !== "object") {
    return key === undefined ? condition.test(value) : condition.whenMissing;
  }
  if (Array.isArray(value)) return walkList(condition, value, step, depth);
  if (key === undefined) return UNSURE;
  const child = Object.hasOwn(value, key) ? value[key] : undefined;
  const answer = walk(condition, child, step + 1, depth);
  if (condition.copies?.at !== step) return answer;
  return answer | walkCopies(condition, value, step, depth);
}

export function testCondition(condition: Condition, args: Args): Answer {
  const answer = walk(condition, args, 0, 0);
  return (condition.negate ? flipped(answer) : answer) || NO;
}
