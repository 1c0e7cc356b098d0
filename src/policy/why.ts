// Explains one call's verdict. A rule's own reason is written for every call that the rule fits, so it
// may name patterns that have nothing to do with this call.

import type { Call, Risk } from "../calls/call.ts";
import type { Harm } from "../effects/tools/name.ts";
import { fitsAny } from "./compare/patterns.ts";
import { type Answer, NO, YES } from "./match/answer.ts";
import { describeCallers, testCallers } from "./match/callers.ts";
import { type Condition, testCondition, traitsOf } from "./match/condition.ts";
import { describeTraits, isAmong } from "./match/traits.ts";
import {
  describeCondition,
  describeOpposite,
  type Words,
} from "./match/words.ts";
import type { Policy, Rule } from "./policy.ts";
import { spellingsOf, toolNamesOf } from "./route.ts";
import { type Reason, ruleName } from "./verdict.ts";

/** A card explains why a call missed the rules above only if that is short enough to read. */
const MAX_CAUSES = 2;
const MAX_CAUSES_LENGTH = 120;

const BY_RISK = {
  read: "reads run without asking",
  write: "writes need approval",
  destructive: "destructive calls need approval",
};

/** A binary search, since testing each pattern alone would parse the argument once for each. */
function patternsThatFit(condition: Condition, call: Call): string[] {
  if (!condition.halves) return condition.patterns;
  return condition
    .halves()
    .map((half) => ({ ...condition, ...half }))
    .filter((half) => testCondition(half, call) & YES)
    .flatMap((half) => patternsThatFit(half, call));
}

/** Those of the condition's patterns, effects or places that fit the call, if any can be singled out. */
function entriesThatFit(condition: Condition, call: Call) {
  if (condition.negate) return undefined;
  const found = traitsOf(condition, call);
  const isFound = (word: string) => found.some((one) => isAmong(one, [word]));
  const fitting =
    condition.traits?.listed.filter(isFound) ??
    patternsThatFit(condition, call);
  return fitting.length > 0 ? fitting : undefined;
}

/** Describes the call's effects or places, beginning with those that are on the condition's list, or with those that are not. */
function describeFound(condition: Condition, call: Call, isListed: boolean) {
  const listed = condition.traits?.listed ?? [];
  return describeTraits(
    traitsOf(condition, call),
    (trait) => isAmong(trait, listed) === isListed,
  );
}

function matchThatFits(rule: Rule, call: Call): string[] {
  if (rule.match.length === 1) return rule.match;
  const names = rule.prefix ? spellingsOf(call.action) : toolNamesOf(call);
  return rule.match.filter((pattern) => fitsAny(pattern, names));
}

function sentenceFor({ arg }: Condition, words: Words, answer: Answer): string {
  if (answer === YES) return words.sentence;
  // The answer is NO only if the caller of `evaluate` replaced it, with `answerOf`.
  if (answer & YES || answer === NO) return words.doubt;
  return `what ${arg} would run cannot be read from its text`;
}

/** Describes the first of the rule's conditions that the call does not surely meet. */
function missedBy(rule: Rule, call: Call): string[] {
  const others = rule.callers.find((one) => testCallers(one, call) !== YES);
  if (others) return [describeCallers(others, testCallers(others, call))];
  for (const condition of rule.conditions) {
    const answer = testCondition(condition, call);
    if (answer === YES) continue;
    const found = describeFound(condition, call, condition.negate);
    // A no to the condition is a yes to its opposite.
    const sure = answer === NO ? YES : answer;
    return [found ?? sentenceFor(condition, describeOpposite(condition), sure)];
  }
  return [];
}

function causesOf(missed: Rule[], call: Call): string {
  if (missed.length > MAX_CAUSES) return "";
  const causes = new Set(missed.flatMap((rule) => missedBy(rule, call)));
  const said = [...causes].join(", and ");
  return said && said.length <= MAX_CAUSES_LENGTH ? `: ${said}` : "";
}

/** Why none of the `missed` rules allowed the call, if any of them allows some. */
export function whyNotAllowed(missed: Rule[], call: Call): string | undefined {
  const allows = missed.filter(({ verdict }) => verdict === "allow");
  if (allows.length === 0) return undefined;
  return `no rule allows this call${causesOf(allows, call)}`;
}

/** Explains a rule that has no conditions. "Always" would be wrong if a rule above it treats some calls differently. */
function whyCatchAll(rule: Rule, missed: Rule[], call: Call): string {
  const others = missed.filter(({ verdict }) => verdict !== rule.verdict);
  if (others.length === 0) return rule.reason.why;
  if (rule.verdict === "allow")
    return "no rule above holds or blocks this call";
  if (rule.verdict === "ask")
    return whyNotAllowed(others, call) ?? rule.reason.why;
  return `no rule above lets this call through${causesOf(others, call)}`;
}

/** `missed` are the rules for this tool that were tried first, and did not fit the call. */
export function reasonFor(rule: Rule, call: Call, missed: Rule[]): Reason {
  const { reason, callers, conditions } = rule;
  // Most calls are allowed and get no card, so their reason is not worth tailoring.
  if (rule.verdict === "allow") {
    if (conditions.length + callers.length > 0 || missed.length === 0)
      return reason;
    return { ...reason, why: whyCatchAll(rule, missed, call) };
  }
  const whose = callers.map((one) => ({
    label: one.label,
    cause: describeCallers(one, testCallers(one, call)),
  }));
  const met = conditions.map((condition) => {
    const words = describeCondition(condition, entriesThatFit(condition, call));
    const cause =
      describeFound(condition, call, !condition.negate) ??
      sentenceFor(condition, words, testCondition(condition, call));
    return { label: words.label, cause };
  });
  const said = [...whose, ...met];
  const why =
    said.map(({ cause }) => cause).join(", and ") ||
    whyCatchAll(rule, missed, call);
  const fitted = ruleName(rule.prefix, matchThatFits(rule, call), said);
  return { ...reason, why, ...(fitted !== reason.rule && { fitted }) };
}

/** For a call that no rule decides. `harm` says why it is not taken for the read that it claims to be. */
export function reasonOfDefault(
  policy: Policy,
  risk: Risk,
  harm?: Harm,
): Reason {
  const { file, defaultMode, defaultModeLine: line } = policy;
  const usual =
    defaultMode === "risk" ? BY_RISK[risk] : "a call that no rule fits runs";
  const why = harm ? `it is declared a read, but ${harm.why}` : usual;
  const rule = `default_mode: ${defaultMode}`;
  return { file, ...(line && { line }), rule, why, tested: [] };
}

/** The rule's description is left out, since it says why calls run, and this one does not. */
export function reasonOfLimit({ reason }: Rule, why: string): Reason {
  const { file, line, rule, tested } = reason;
  return {
    file,
    line,
    rule: `${rule}, past its limit`,
    why,
    tested,
    limit: true,
  };
}
