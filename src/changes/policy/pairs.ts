// Rules have no ids, so this works out which rule of the new policy is which rule of the old.
import { diffArrays } from "diff";
import { toolsOf } from "../../policy/compare/rules.ts";
import type { RuleOutline } from "./outline.ts";

/** A rule that both versions have. */
export interface Pair {
  was: RuleOutline;
  is: RuleOutline;
  /** Its index in the old version, and in the new. */
  from: number;
  to: number;
  /** The two versions are for different tools, callers or arguments. */
  hasNewScope: boolean;
  hasMoved: boolean;
}

/** Finding the fewest moves takes quadratic time. With more than these, every rule counts as moved. */
const MAX_MOVES = 500;

const scopeOf = (rule: RuleOutline) => [
  rule.set,
  rule.setting,
  toolsOf(rule),
  rule.callers,
  rule.conditions,
];

/** Two rules are paired if they share a key. The keys that leave the least doubt are tried first. */
const KEYS: ((rule: RuleOutline) => unknown[])[] = [
  (rule) => [[scopeOf(rule), rule.verdict, rule.limits, rule.terms]],
  (rule) => [[scopeOf(rule), rule.verdict]],
  (rule) => [scopeOf(rule)],
  (rule) => [[rule.set, rule.setting, rule.verdict, toolsOf(rule)]],
  (rule) =>
    toolsOf(rule).map((tool) => [rule.set, rule.setting, rule.verdict, tool]),
];

/** `pairs` are in the new order. Marks the fewest that explain how it differs from the old. */
function markMoves(pairs: Pair[]): Pair[] {
  const oldOrder = pairs.toSorted((a, b) => a.from - b.from);
  const runs = diffArrays(oldOrder, pairs, { maxEditLength: 2 * MAX_MOVES });
  const moved = runs?.flatMap(({ added, value }) => (added ? value : []));
  for (const pair of moved ?? pairs) pair.hasMoved = true;
  return pairs;
}

export function pairsOf(before: RuleOutline[], after: RuleOutline[]): Pair[] {
  const unpairedOld = new Map(before.entries());
  const unpairedNew = new Map(after.entries());
  const pairs: Pair[] = [];
  for (const keysOf of KEYS) {
    const keysFor = (rule: RuleOutline) =>
      keysOf(rule).map((key) => JSON.stringify(key));
    // Each list is in reverse, so that `pop` gives the first rule in the file.
    const oldByKey = new Map<string, number[]>();
    for (const [from, was] of [...unpairedOld].reverse()) {
      for (const key of keysFor(was)) {
        if (!oldByKey.has(key)) oldByKey.set(key, []);
        oldByKey.get(key)?.push(from);
      }
    }
    for (const [to, is] of unpairedNew) {
      for (const key of keysFor(is)) {
        const from = oldByKey.get(key)?.pop() ?? -1;
        const was = unpairedOld.get(from);
        if (!was) continue;
        unpairedOld.delete(from);
        unpairedNew.delete(to);
        const hasNewScope =
          JSON.stringify(scopeOf(was)) !== JSON.stringify(scopeOf(is));
        pairs.push({ was, is, from, to, hasNewScope, hasMoved: false });
        break;
      }
    }
  }
  return markMoves(pairs.sort((a, b) => a.to - b.to));
}
