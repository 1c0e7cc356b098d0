// How the calls of two rules relate. Each answer is yes only where that is certain.

import {
  implies,
  isAmong,
  isEmptyRange,
  overlaps,
} from "../../policy/compare/patterns.ts";
import { areForOthers, coversCallers } from "../../policy/lint/callers.ts";
import { globAround } from "../../policy/match/patterns/around.ts";
import { regexIn } from "../../policy/match/patterns/pattern.ts";
import type { Bounds } from "../../policy/match/readings/bounds.ts";
import { holdsMask } from "../../secrets/mask.ts";
import { takesIn } from "../setting.ts";
import type { RuleOutline, Scope, TestOutline } from "./outline.ts";

const spelled = new WeakMap<Scope, { tools: string[]; reach: string[] }>();

/** An action also fits with its punctuation as `_`, so `reach` has all punctuation that way. */
export function namesOf(scope: Scope) {
  const { prefix, match } = scope;
  const names = spelled.get(scope) ?? {
    tools: match.map((one) => prefix + one),
    reach: match.map((one) =>
      (holdsMask(one) ? "*" : prefix + globAround(one)).replace(
        /[^\p{L}\p{N}*]+/gu,
        "_",
      ),
    ),
  };
  spelled.set(scope, names);
  return names;
}

const FOLDER = /^([^*?[\]{}\\]+\/)(?:\*\*)?$/;
const hostOf = (url: string) => url.split("/", 3).join("/");

/** Whether one pattern takes in another as this kind of reading means them, which is not always as text. */
function takesInAs(kinds: string[], wide: string[], narrow: string): boolean {
  if (isAmong(wide, narrow)) return true;
  if (kinds.includes("path")) {
    if (regexIn(narrow) || narrow.includes("..")) return false;
    return wide.some((one) => {
      const [, folder] = FOLDER.exec(one) ?? [];
      return folder && !regexIn(one) && narrow.startsWith(folder);
    });
  }
  if (!takesIn(wide, narrow)) return false;
  if (!kinds.includes("url")) return true;
  return wide.some(
    (one) =>
      !/[^/]\*$/.test(hostOf(one)) &&
      takesIn([hostOf(one)], hostOf(narrow)) &&
      takesIn([one], narrow),
  );
}

const readsAlike = (one: TestOutline, other: TestOutline) =>
  one.arg === other.arg &&
  one.negate === other.negate &&
  one.kinds.join() === other.kinds.join();

function isStricter(narrow: TestOutline, wide: TestOutline, allows: boolean) {
  // The recipients that it reads must all pass an allow, and any one may trip an ask.
  const [more, fewer] = allows ? [wide, narrow] : [narrow, wide];
  if (!fewer.leaves.every((key) => more.leaves.includes(key))) return false;
  if (narrow.patterns.length === 0) return implies(narrow, wide);
  if (!readsAlike(narrow, wide)) return false;
  const [inner, outer] = narrow.negate ? [wide, narrow] : [narrow, wide];
  // Only "is not given" is sure of an argument that is missing.
  const isAbsence = (test: TestOutline) =>
    test.negate && test.patterns.includes("*");
  if (allows && isAbsence(narrow) && !isAbsence(wide)) return false;
  return inner.patterns.every((one) =>
    takesInAs(outer.kinds, outer.patterns, one),
  );
}

function coversTools(wide: Scope, narrow: Scope): boolean {
  const { tools } = namesOf(wide);
  const { prefix } = narrow;
  return narrow.match.every(
    (one) =>
      isAmong(tools, prefix + one) ||
      takesIn(tools, prefix && regexIn(one) ? `${prefix}*` : prefix + one),
  );
}

/** Whether `wide` is for every call that `narrow` is for. */
export function encloses(wide: Scope, narrow: RuleOutline): boolean {
  const allows = narrow.verdict === "allow";
  return (
    (wide.set === undefined || wide.set === narrow.set) &&
    coversTools(wide, narrow) &&
    coversCallers(wide, narrow) &&
    wide.conditions.every((outer) =>
      narrow.conditions.some((inner) => isStricter(inner, outer, allows)),
    )
  );
}

function bothBounds(one: Bounds, other: Bounds): Bounds {
  const most = (key: "gt" | "gte") =>
    Math.max(one[key] ?? -Infinity, other[key] ?? -Infinity);
  const least = (key: "lt" | "lte") =>
    Math.min(one[key] ?? Infinity, other[key] ?? Infinity);
  return {
    gt: most("gt"),
    gte: most("gte"),
    lt: least("lt"),
    lte: least("lte"),
  };
}

function excludes(one: TestOutline, other: TestOutline, hasAllow: boolean) {
  if (!readsAlike(one, other) || one.negate) return false;
  if (one.bounds && other.bounds) {
    return isEmptyRange(bothBounds(one.bounds, other.bounds));
  }
  if (one.traits || other.traits) {
    const listed = other.traits?.listed ?? [];
    return (
      one.traits?.key === other.traits?.key &&
      !one.traits?.listed.some((word) => listed.includes(word))
    );
  }
  // An ask or a block reads more of a command, and perhaps more recipients, than an allow does.
  const readsMore =
    one.kinds.includes("shell") || one.leaves.join() !== other.leaves.join();
  if (one.kinds.includes("path") || (hasAllow && readsMore)) return false;
  const all = [...one.patterns, ...other.patterns];
  if (all.some((each) => regexIn(each) || holdsMask(each))) return false;
  return !one.patterns.some((each) => overlaps(other.patterns, each));
}

/** Whether no call is for both. */
export function areApart(one: RuleOutline, other: RuleOutline): boolean {
  if (one.set && other.set && one.set !== other.set) return true;
  const { reach } = namesOf(other);
  if (!namesOf(one).reach.some((each) => overlaps(reach, each))) return true;
  // A call that names no account could act as any, so accounts keep no rules apart.
  const agentsOf = ({ callers }: Scope) => ({
    callers: callers.filter(({ field }) => field === "agent"),
  });
  const [own, theirs] = [agentsOf(one), agentsOf(other)];
  if (areForOthers(own, theirs) || areForOthers(theirs, own)) return true;
  const hasAllow = one.verdict === "allow" || other.verdict === "allow";
  return one.conditions.some((test) =>
    other.conditions.some((second) => excludes(test, second, hasAllow)),
  );
}
