// Comparisons of rules that claim only what is certain, so that a warning is never a guess.

import type { Range } from "../lint/range-tree.ts";
import type { Condition } from "../match/condition.ts";
import { Patterns, regexIn } from "../match/patterns/pattern.ts";
import { PatternIndex } from "../match/patterns/pattern-index.ts";
import type { Bounds } from "../match/readings/bounds.ts";
import type { Traits } from "../match/traits.ts";

/** As much of a condition as says which values meet it. */
export interface Test
  extends Pick<Condition, "arg" | "negate" | "patterns" | "bounds" | "kinds"> {
  traits?: Pick<Traits, "key" | "listed">;
}

/** One pattern of a list. A regex is slow to compile, so that is done once and only if need be. */
interface Listed {
  pattern: string;
  compiled?: Patterns;
}

type List = Pick<PatternIndex<Listed>, "covering" | "meeting">;

const SHORT_LIST = 8;
const lists = new WeakMap<string[], List>();

function listOf(patterns: string[]): List {
  const known = lists.get(patterns);
  if (known) return known;
  const all = patterns.map((pattern): Listed => ({ pattern }));
  const list =
    all.length > SHORT_LIST
      ? new PatternIndex(all.map((one) => [one.pattern, one] as const))
      : { covering: () => [all], meeting: () => [all] };
  lists.set(patterns, list);
  return list;
}

export const isExact = (pattern: string) =>
  !regexIn(pattern) && !pattern.includes("*");

function takesIn(wide: Listed, narrow: string): boolean {
  if (wide.pattern === "*" || wide.pattern === narrow) return true;
  if (regexIn(narrow)) return false;
  // Only a star can take in a star, so a glob covers whichever glob it fits as text.
  if (regexIn(wide.pattern) && !isExact(narrow)) return false;
  wide.compiled ??= new Patterns([wide.pattern]);
  return wide.compiled.fits(narrow);
}

/** Whether all that fits `narrow` fits one of `wide`. */
export function covers(wide: string[], narrow: string): boolean {
  return listOf(wide)
    .covering(narrow)
    .some((found) => found.some((one) => takesIn(one, narrow)));
}

export function isAmong(patterns: string[], pattern: string): boolean {
  return listOf(patterns)
    .covering(pattern)
    .some((found) => found.some((one) => one.pattern === pattern));
}

/** Whether some name fits both `pattern` and one of `patterns`. */
export function overlaps(patterns: string[], pattern: string): boolean {
  const own = { pattern };
  const meets = (one: Listed) =>
    takesIn(one, pattern) ||
    takesIn(own, one.pattern) ||
    globsMeet(one.pattern, pattern);
  return listOf(patterns)
    .meeting(pattern)
    .some((found) => found.some(meets));
}

function globsMeet(one: string, other: string): boolean {
  if ([one, other].some((each) => isExact(each) || regexIn(each))) return false;
  const [a = [], b = []] = [one, other].map((x) => x.toLowerCase().split("*"));
  const [headA = "", headB = ""] = [a[0], b[0]];
  const [tailA = "", tailB = ""] = [a.at(-1), b.at(-1)];
  return (
    (headA.startsWith(headB) || headB.startsWith(headA)) &&
    (tailA.endsWith(tailB) || tailB.endsWith(tailA))
  );
}

function lowEnd({ gt = -Infinity, gte = -Infinity }: Bounds) {
  return { at: Math.max(gt, gte), isOpen: gt >= gte };
}

/** Mirrored, so that it compares as a low end does. */
function highEnd({ lt = Infinity, lte = Infinity }: Bounds) {
  return lowEnd({ gt: -lt, gte: -lte });
}

export function rangeOf(bounds: Bounds): Range {
  return [lowEnd(bounds).at, -highEnd(bounds).at];
}

export function isEmptyRange(bounds: Bounds): boolean {
  const [low, high] = [lowEnd(bounds), highEnd(bounds)];
  return (
    low.at > -high.at || (low.at === -high.at && (low.isOpen || high.isOpen))
  );
}

function isWithin(narrow: Bounds, wide: Bounds): boolean {
  return [lowEnd, highEnd].every((endOf) => {
    const [inner, outer] = [endOf(narrow), endOf(wide)];
    if (inner.at !== outer.at) return inner.at > outer.at;
    return inner.isOpen || !outer.isOpen;
  });
}

/** Whether `wide` holds whenever `narrow` does. */
export function implies(narrow: Test, wide: Test): boolean {
  if (narrow.arg !== wide.arg || narrow.negate !== wide.negate) return false;
  const [inner, outer] = narrow.negate ? [wide, narrow] : [narrow, wide];
  if (inner.bounds && outer.bounds) return isWithin(inner.bounds, outer.bounds);
  if (inner.bounds || inner.kinds.join() !== outer.kinds.join()) return false;
  if (inner.traits || outer.traits) {
    if (inner.traits?.key !== outer.traits?.key) return false;
    const listed = outer.traits?.listed ?? [];
    return inner.traits?.listed.every((one) => listed.includes(one)) ?? false;
  }
  return inner.patterns.every((pattern) =>
    outer.kinds.includes("path")
      ? isAmong(outer.patterns, pattern)
      : covers(outer.patterns, pattern),
  );
}
