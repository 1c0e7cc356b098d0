// Comparisons of rules that claim only what is certain, so that a warning is never a guess.
import type { Condition } from "../condition.ts";
import { Patterns, regexIn } from "../patterns/pattern.ts";
import type { Bounds } from "../readings/bounds.ts";

export const isExact = (pattern: string) =>
  !regexIn(pattern) && !pattern.includes("*");

/** Whether all that fits `narrow` fits one of `wide`. */
export function covers(wide: string[], narrow: string): boolean {
  if (wide.includes("*") || wide.includes(narrow)) return true;
  if (regexIn(narrow)) return false;
  // Only a star can take in a star, so a glob covers whichever glob it fits as text.
  const usable = isExact(narrow) ? wide : wide.filter((one) => !regexIn(one));
  return new Patterns(usable).fits(narrow);
}

/** Whether some name fits both. */
export function overlaps(one: string, other: string): boolean {
  if (covers([one], other) || covers([other], one)) return true;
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
export function implies(narrow: Condition, wide: Condition): boolean {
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
      ? outer.patterns.includes(pattern)
      : covers(outer.patterns, pattern),
  );
}
