// Puts a condition into words, for a rule's name and for the reason on a card.
import { oneOf } from "../../input/spelling.ts";
import { shortList } from "../verdict.ts";
import { BOUNDS } from "./bounds.ts";
import type { Condition, ConditionData } from "./condition.ts";

export interface Words {
  /** For a rule's name: `amount > 50000`. */
  label: string;
  /** For a call that meets the condition: `amount is over 50000`. */
  sentence: string;
  /** For a call that may meet it. */
  doubt: string;
}

const SIGNS = { gt: ">", gte: ">=", lt: "<", lte: "<=" };
const PHRASES = { gt: "over", gte: "at least", lt: "under", lte: "at most" };
const OPPOSITES = { gt: "lte", gte: "lt", lt: "gte", lte: "gt" } as const;

/** With `only`, the words name just those of its patterns, effects or places. */
export function describeCondition(
  { arg, negate, patterns, bounds, traits }: ConditionData,
  only = traits?.listed ?? patterns,
): Words {
  const not = negate ? "not " : "";
  if (bounds) {
    const spell = (words: typeof SIGNS) =>
      BOUNDS.filter((bound) => bound in bounds)
        .map((bound) => `${words[bound]} ${bounds[bound]}`)
        .join(" and ");
    return {
      label: `${arg} ${not}${spell(SIGNS)}`,
      sentence: `${arg} is ${not}${spell(PHRASES)}`,
      doubt: `${arg} is not one plain number, so it could be ${negate ? "other than " : ""}${spell(PHRASES)}`,
    };
  }
  if (traits) {
    const subject = arg ? `the ${traits.key} of ${arg}` : `the ${traits.key}`;
    const label = `${subject} is ${not}${oneOf(only)}`;
    const doubt = `${subject} may ${not}be ${oneOf(only)}`;
    return { label, sentence: label, doubt };
  }
  const list = oneOf(shortList(only));
  const doubt = `${arg}, or a part of it, may ${not}fit ${list}`;
  if (only.includes("*")) {
    const label = `${arg} is ${not}given`;
    return { label, sentence: label, doubt };
  }
  const sentence = `${arg} ${negate ? "does not fit" : "fits"} ${list}`;
  return { label: `${arg} is ${not}${list}`, sentence, doubt };
}

/** The words for a call that does not meet the condition. */
export function describeOpposite(condition: Condition): Words {
  const { arg, negate, bounds = {}, currency } = condition;
  const [bound, second] = BOUNDS.filter((one) => one in bounds);
  // To a call that misses `amount <= 50`, "over 50" reads better than "not at most 50".
  const opposite =
    bound && !second && !negate
      ? { bounds: { [OPPOSITES[bound]]: bounds[bound] } }
      : { negate: !negate };
  const words = describeCondition({ ...condition, ...opposite });
  if (!currency) return words;
  return { ...words, doubt: `${arg} is not one plain number in ${currency}` };
}
