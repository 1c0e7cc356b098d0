// Compares two conditions. An answer is true only where that is certain.
import { holdsMask } from "../../secrets/mask.ts";
import type { Bounds } from "../match/bounds.ts";
import type { ConditionData } from "../match/condition.ts";
import { regexIn } from "../match/pattern.ts";
import { covers, overlaps } from "./patterns.ts";

const WHOLE_FOLDER = /^([^*?[\]{}\\]+\/)(?:\*\*)?$/;

function lowEnd({ gt = -Infinity, gte = -Infinity }: Bounds) {
  return { at: Math.max(gt, gte), isOpen: gt >= gte };
}

/** Mirrored around zero, so that it compares as a low end does. */
function highEnd({ lt = Infinity, lte = Infinity }: Bounds) {
  return lowEnd({ gt: -lt, gte: -lte });
}

/** Whether no number meets both the lower bounds of `lower` and the upper bounds of `upper`. */
export function isEmptyRange(lower: Bounds, upper = lower): boolean {
  const [low, high] = [lowEnd(lower), highEnd(upper)];
  if (low.at === -high.at) return low.isOpen || high.isOpen;
  return low.at > -high.at;
}

function coversRange(wide: Bounds, narrow: Bounds): boolean {
  return [lowEnd, highEnd].every((endOf) => {
    const [outer, inner] = [endOf(wide), endOf(narrow)];
    if (inner.at !== outer.at) return inner.at > outer.at;
    return inner.isOpen || !outer.isOpen;
  });
}

function coversPath(wide: string, narrow: string): boolean {
  if (regexIn(wide) || regexIn(narrow) || narrow.includes("..")) return false;
  const [, folder] = WHOLE_FOLDER.exec(wide) ?? [];
  return folder !== undefined && narrow.startsWith(folder);
}

/** As text, `https://*.a.test/*` covers `https://b.test/.a.test/*`, so the hosts are compared too. */
function coversUrl(wide: string, narrow: string): boolean {
  const originOf = (url: string) => url.split("/", 3).join("/");
  const isHostOpenEnded = /[^/]\*$/.test(originOf(wide));
  return (
    !isHostOpenEnded &&
    covers([originOf(wide)], originOf(narrow)) &&
    covers([wide], narrow)
  );
}

function coversPattern({ kinds, patterns }: ConditionData, narrow: string) {
  if (patterns.includes(narrow)) return true;
  if (kinds.includes("path")) {
    return patterns.some((wide) => coversPath(wide, narrow));
  }
  if (kinds.includes("url")) {
    return patterns.some((wide) => coversUrl(wide, narrow));
  }
  return covers(patterns, narrow);
}

const isSubset = (some: string[], all: string[]) =>
  some.every((one) => all.includes(one));

/** Whether the two conditions test the same argument in the same way, and differ at most in their values. */
function areComparable(one: ConditionData, other: ConditionData): boolean {
  return (
    one.arg === other.arg &&
    one.negate === other.negate &&
    one.traits?.key === other.traits?.key &&
    one.kinds.join() === other.kinds.join()
  );
}

/** `unlisted` is a kind of `unknown`. */
const withKinds = (listed: string[]) =>
  listed.includes("unknown") ? [...listed, "unlisted"] : listed;

const meansNotGiven = ({ negate, patterns }: ConditionData) =>
  negate && patterns.includes("*");

/** Whether `wide` holds whenever `narrow` does. `allows` says that `narrow` is on an allow rule. */
export function coversCondition(
  wide: ConditionData,
  narrow: ConditionData,
  allows: boolean,
): boolean {
  if (!areComparable(wide, narrow)) return false;
  // Reading cc and bcc too narrows an allow, since all recipients must pass, and widens an ask.
  const [readsFewer, readsMore] = allows ? [wide, narrow] : [narrow, wide];
  if (!isSubset(readsMore.leaves, readsFewer.leaves)) return false;
  // Any other negated match is unsure of a missing argument, and an allow needs a yes.
  if (allows && meansNotGiven(narrow) && !meansNotGiven(wide)) return false;

  const [outer, inner] = wide.negate ? [narrow, wide] : [wide, narrow];
  if (outer.bounds && inner.bounds) {
    return coversRange(outer.bounds, inner.bounds);
  }
  if (outer.traits && inner.traits) {
    return isSubset(inner.traits.listed, withKinds(outer.traits.listed));
  }
  return inner.patterns.every((pattern) => coversPattern(outer, pattern));
}

/** Whether no value meets both. `hasAllow` says that one of them is on an allow rule. */
export function areExclusive(
  one: ConditionData,
  other: ConditionData,
  hasAllow: boolean,
): boolean {
  if (!areComparable(one, other) || one.negate) return false;
  if (one.bounds && other.bounds) {
    return (
      isEmptyRange(one.bounds, other.bounds) ||
      isEmptyRange(other.bounds, one.bounds)
    );
  }
  if (one.traits && other.traits) {
    const listed = withKinds(other.traits.listed);
    return !withKinds(one.traits.listed).some((word) => listed.includes(word));
  }
  // An ask or a block reads more of a command, and perhaps more recipients, than an allow does.
  const readDifferently =
    one.kinds.includes("shell") || one.leaves.join() !== other.leaves.join();
  if (one.kinds.includes("path") || (hasAllow && readDifferently)) return false;
  const all = [...one.patterns, ...other.patterns];
  if (all.some((each) => regexIn(each) || holdsMask(each))) return false;
  return !one.patterns.some((each) => overlaps(other.patterns, each));
}
