// Compares the calls that two rules are for, both for lint and for judging an edit of the policy.
// An answer is true only where that is certain.
import { holdsMask } from "../../secrets/mask.ts";
import type { Callers } from "../match/callers.ts";
import type { ConditionData } from "../match/condition.ts";
import { regexIn } from "../match/pattern.ts";
import type { Rule } from "../policy.ts";
import { areExclusive, coversCondition } from "./conditions.ts";
import { covers, globAround, isExact, overlaps } from "./patterns.ts";

/** The part of a rule that says which calls it is for. A loaded rule and a stored one both have it. */
export interface Scope extends Pick<Rule, "verdict" | "prefix" | "match"> {
  /** `slug/name` for a rule in a policy set. */
  set?: string;
  callers: Pick<Callers, "field" | "patterns">[];
  conditions: ConditionData[];
}

/** The rule's `match`, with the connector in front where the rule leaves that out. */
export const toolsOf = ({ prefix, match }: Scope) =>
  match.map((one) => prefix + one);

/** The rule's `match` in a form that compares with that of a rule with `otherPrefix`. A regex cannot take a prefix, so it widens to `slug.*`. */
export function matchUnder(otherPrefix: string, { prefix, match }: Scope) {
  if (prefix === otherPrefix || prefix === "") return match;
  return match.map((one) => prefix + (regexIn(one) ? "*" : one));
}

function coversTools(wide: Scope, narrow: Scope): boolean {
  const tools = wide.prefix === narrow.prefix ? wide.match : toolsOf(wide);
  return matchUnder(wide.prefix, narrow).every((one) => covers(tools, one));
}

function coversCallers(wide: Scope, narrow: Scope): boolean {
  return wide.callers.every((outer) =>
    narrow.callers.some(
      ({ field, patterns }) =>
        field === outer.field &&
        patterns.every((one) => covers(outer.patterns, one)),
    ),
  );
}

/** Whether `wide` is for every call that `narrow` is for. */
export function coversRule(wide: Scope, narrow: Scope): boolean {
  const allows = narrow.verdict === "allow";
  return (
    (wide.set === undefined || wide.set === narrow.set) &&
    coversTools(wide, narrow) &&
    coversCallers(wide, narrow) &&
    wide.conditions.every((outer) =>
      narrow.conditions.some((inner) => coversCondition(outer, inner, allows)),
    )
  );
}

/** Globs that fit at least the rule's tools. All their punctuation becomes `_`, since a tool is also matched in that spelling. */
function toolGlobs({ prefix, match }: Scope): string[] {
  return match
    .map((one) => (holdsMask(one) ? "*" : prefix + globAround(one)))
    .map((glob) => glob.replace(/[^\p{L}\p{N}*]+/gu, "_"));
}

function areForOtherTools(one: Scope, other: Scope): boolean {
  const globs = toolGlobs(other);
  return !toolGlobs(one).some((glob) => overlaps(globs, glob));
}

/** Whether `one` lists its callers by name, and `other` is for none of them. */
function areForOtherCallers(one: Scope, other: Scope, hasAllow: boolean) {
  return one.callers.some(({ field, patterns }) => {
    // A call that names no account meets every ask and block, whichever accounts they list.
    if (field === "account" && !hasAllow) return false;
    const theirs = other.callers.find((callers) => callers.field === field);
    return (
      theirs &&
      patterns.every((name) => isExact(name) && !covers(theirs.patterns, name))
    );
  });
}

/** Whether no call is for both rules. */
export function areApart(one: Scope, other: Scope): boolean {
  if (one.set && other.set && one.set !== other.set) return true;
  const hasAllow = one.verdict === "allow" || other.verdict === "allow";
  return (
    areForOtherTools(one, other) ||
    areForOtherCallers(one, other, hasAllow) ||
    areForOtherCallers(other, one, hasAllow) ||
    one.conditions.some((first) =>
      other.conditions.some((second) => areExclusive(first, second, hasAllow)),
    )
  );
}
