// Which rule of the new policy is which of the old.
import type { RuleOutline } from "./outline.ts";
import { namesOf } from "./scope.ts";

/** A rule that both versions have, by its place in each. */
export interface Pair {
  from: number;
  to: number;
  /** It has changed places with others. */
  hasMoved: boolean;
}

const toolsOf = (rule: RuleOutline) => [
  rule.set,
  rule.setting,
  namesOf(rule).tools,
];

export const scopeKeyOf = (rule: RuleOutline) =>
  JSON.stringify([toolsOf(rule), rule.callers, rule.conditions]);

/** What two rules must share to be taken for one, from the surest sign down. */
const SIGNS: ((rule: RuleOutline) => unknown[])[] = [
  (rule) => [[scopeKeyOf(rule), rule.verdict, rule.limits, rule.terms]],
  (rule) => [[scopeKeyOf(rule), rule.verdict]],
  (rule) => [scopeKeyOf(rule)],
  (rule) => [
    [toolsOf(rule), rule.verdict, rule.conditions.map(({ arg }) => arg)],
  ],
  (rule) => [[toolsOf(rule), rule.verdict]],
  (rule) =>
    namesOf(rule).tools.map((tool) => [
      tool,
      rule.set,
      rule.setting,
      rule.verdict,
    ]),
];

/** The longest run of pairs that are in the same order in both, by patience sorting. */
function inOrder(pairs: Pair[]): Set<Pair> {
  const tops: Pair[] = [];
  const previous = new Map<Pair, Pair | undefined>();
  for (const pair of pairs) {
    let [low, high] = [0, tops.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tops[middle] as Pair).from < pair.from) low = middle + 1;
      else high = middle;
    }
    previous.set(pair, tops[low - 1]);
    tops[low] = pair;
  }
  const run = new Set<Pair>();
  for (let pair = tops.at(-1); pair; pair = previous.get(pair)) run.add(pair);
  return run;
}

export function pairsOf(before: RuleOutline[], after: RuleOutline[]): Pair[] {
  const [old, fresh] = [new Map(before.entries()), new Map(after.entries())];
  const pairs: Pair[] = [];
  for (const signsOf of SIGNS) {
    const keysOf = (rule: RuleOutline) =>
      signsOf(rule).map((sign) => JSON.stringify(sign));
    const waiting = new Map<string, number[]>();
    for (const [from, rule] of [...old].reverse()) {
      for (const key of keysOf(rule)) {
        if (!waiting.get(key)?.push(from)) waiting.set(key, [from]);
      }
    }
    for (const [to, rule] of fresh) {
      for (const key of keysOf(rule)) {
        const from = waiting.get(key)?.pop();
        if (from === undefined || !old.delete(from)) continue;
        fresh.delete(to);
        pairs.push({ from, to, hasMoved: false });
        break;
      }
    }
  }
  const still = inOrder(pairs.sort((a, b) => a.to - b.to));
  return pairs.map((pair) => ({ ...pair, hasMoved: !still.has(pair) }));
}
