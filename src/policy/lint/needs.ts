// What must hold of two rules before one can shadow or undercut the other, in the sieve's terms.

import { isExact, rangeOf } from "../compare/patterns.ts";
import type { Condition } from "../match/condition.ts";
import { fewest } from "../match/patterns/pattern-index.ts";
import type { Rule } from "../policy.ts";
import { isName } from "./callers.ts";
import type { Range } from "./range-tree.ts";
import type { Need, Offer } from "./sieve.ts";

const TOOLS = "the tools";
const VERDICT = "the verdict";

const allCovered = (on: string, patterns: string[]): Offer => ({
  on,
  among: (index) => fewest(patterns.map((one) => index.covering(one))),
});

const anyCovered = (on: string, patterns: string[]): Offer => ({
  on,
  among: (index) => patterns.flatMap((one) => index.covering(one)),
});

const anyMet = (on: string, patterns: string[]): Offer => ({
  on,
  among: (index) => patterns.flatMap((one) => index.meeting(one)),
});

const subjectOf = ({ arg, negate }: Condition) => (negate ? `not ${arg}` : arg);
const wordsOf = ({ traits, patterns }: Condition) => traits?.listed ?? patterns;
const listing = ({ conditions }: Rule) =>
  conditions.filter(({ bounds }) => !bounds);

/** Bounds on one argument are taken together. A negated range is mirrored, since there the wider fits less. */
function rangesOf({ conditions }: Rule) {
  const ranges = new Map<string, Range>();
  for (const condition of conditions) {
    if (!condition.bounds) continue;
    const sign = condition.negate ? -1 : 1;
    const [low, high] = rangeOf(condition.bounds);
    const on = subjectOf(condition);
    const [from, to] = ranges.get(on) ?? [-Infinity, Infinity];
    ranges.set(on, [Math.max(from, sign * low), Math.min(to, sign * high)]);
  }
  return [...ranges].map(([on, range]) => ({ on, range }));
}

export function needsToShadow(rule: Rule): Need[] {
  return [
    ...(rule.limits.length > 0 ? [{ on: VERDICT, patterns: ["allow"] }] : []),
    { on: TOOLS, patterns: rule.match },
    ...rule.callers.map(({ field, patterns }) => ({
      on: `the ${field}`,
      patterns,
    })),
    ...listing(rule).map((one) => ({
      on: subjectOf(one),
      patterns: wordsOf(one),
    })),
    ...rangesOf(rule),
  ];
}

export function offersToShadow(rule: Rule, match: string[]): Offer[] {
  return [
    allCovered(VERDICT, [rule.verdict]),
    allCovered(TOOLS, match),
    ...rule.callers.map((one) => allCovered(`the ${one.field}`, one.patterns)),
    ...listing(rule).map((one) =>
      (one.negate ? anyMet : allCovered)(subjectOf(one), wordsOf(one)),
    ),
    ...rangesOf(rule),
  ];
}

/** An allow has several ways: by a wildcard among its tools, or by one in any of its conditions. */
export function waysToUndercut(rule: Rule): Need[][] {
  if (rule.verdict !== "allow") return [];
  const named = rule.callers
    .filter(({ patterns }) => patterns.every(isName))
    .map(({ field, patterns }) => ({ on: `the ${field}`, patterns }));
  const wild = rule.match.filter((one) => !isExact(one));
  const exact = rule.match.filter(isExact);
  return [
    [{ on: TOOLS, patterns: wild }, ...named],
    ...rule.conditions.map((one) => [
      { on: subjectOf(one), patterns: one.patterns },
      { on: TOOLS, patterns: exact },
      ...named,
    ]),
  ];
}

export function offersToUndercut(rule: Rule, match: string[]): Offer[] {
  if (rule.verdict !== "block") return [];
  const callers = ["agent", "agent_kind", "account"].map((name) => {
    const named = rule.callers.find(({ field }) => field === name);
    return anyMet(`the ${name}`, named?.patterns ?? ["*"]);
  });
  return [
    anyMet(TOOLS, match),
    ...callers,
    ...rule.conditions.map((one) => anyCovered(subjectOf(one), one.patterns)),
  ];
}
