import type { Json } from "../input/json.ts";
import type { Args } from "./call.ts";

/** Arguments that say whom or what a call is about. */
const SUBJECT =
  /^(to|recipients?|customer|charge|payment_intent|order|ticket|url|file|(file_?)?path|id)$|_id$/i;
/** These are alike in calls that have nothing to do with each other, or differ in a mere retry. */
const INCIDENTAL = /^(currency|description|cwd|workdir|dir_path)$/i;
const SAMPLE = 4000;

const textOf = (value: Json | undefined) => JSON.stringify(value) ?? "";
const wordsOf = (value: Json | undefined) =>
  new Set(
    textOf(value)
      .slice(0, SAMPLE)
      .match(/[\p{L}\p{N}_]+/gu),
  );

/** The share of their words that two values have in common, from 0 to 1. */
function overlap(a: Json | undefined, b: Json | undefined): number {
  if (textOf(a) === textOf(b)) return 1;
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return (2 * shared) / (ours.size + theirs.size || 1);
}

/** Whether two calls of one tool read as two tries at the same thing. */
export function isAnotherTry(earlier: Args, args: Args): boolean {
  const keys = Object.keys(args).filter(
    (key) => Object.hasOwn(earlier, key) && !INCIDENTAL.test(key),
  );
  const isSame = (key: string) => textOf(earlier[key]) === textOf(args[key]);
  const subjects = keys.filter((key) => SUBJECT.test(key));
  if (subjects.length > 0 && subjects.every(isSame)) return true;
  const texts = keys.filter(
    (key) => !subjects.includes(key) && /^["[{]/.test(textOf(args[key])),
  );
  if (texts.length === 0) return subjects.length === 0 && keys.length > 0;
  const sum = texts.reduce(
    (all, key) => all + overlap(earlier[key], args[key]),
    0,
  );
  // To someone else, it is the same thing only if there is much to say and it says nearly the same.
  if (subjects.length === 0) return sum / texts.length >= 0.5;
  const words = texts.reduce((all, key) => all + wordsOf(args[key]).size, 0);
  return words >= 3 && sum / texts.length >= 0.9;
}
