// The words for one call. A rule's own words cover every call that it fits, so they say too much.
import type { Call } from "../calls/call.ts";
import { fitsAny } from "./compare/patterns.ts";
import { ruleName } from "./file/rule.ts";
import { type Answer, NO, YES } from "./match/answer.ts";
import { sayCallers, testCallers } from "./match/callers.ts";
import {
  type Condition,
  testCondition,
  traitsOf,
  type Words,
} from "./match/condition.ts";
import { sayTraits } from "./match/traits.ts";
import type { Rule } from "./policy.ts";
import { spellingsOf } from "./route.ts";
import type { Reason } from "./verdict.ts";

/** Past these, what a call missed is a list of patterns that nobody reads on a card. */
const MOST_CAUSES = 2;
const LONGEST_CAUSES = 120;

/** By halves, since each test reads the argument afresh. */
function patternsThatFit(condition: Condition, call: Call): string[] {
  if (!condition.halves) return condition.patterns;
  return condition
    .halves()
    .map((half) => ({ ...condition, ...half }))
    .filter((half) => testCondition(half, call) & YES)
    .flatMap((half) => patternsThatFit(half, call));
}

function wordsFor(condition: Condition, call: Call): Words {
  if (!condition.wordsFor || condition.negate) return condition;
  const found = traitsOf(condition, call).map(({ word }) => word);
  const fitting =
    condition.traits?.listed.filter((word) => found.includes(word)) ??
    patternsThatFit(condition, call);
  return fitting.length > 0 ? condition.wordsFor(fitting) : condition;
}

/** What the call does, or where, in plain words: first what is on the condition's list, or what is not. */
function sayFound(condition: Condition, call: Call, isListed: boolean) {
  const listed = condition.traits?.listed ?? [];
  return sayTraits(
    traitsOf(condition, call),
    ({ word }) => listed.includes(word) === isListed,
  );
}

function matchThatFits(rule: Rule, call: Call): string[] {
  if (rule.match.length === 1) return rule.match;
  const start = rule.prefix ? "" : `${call.connector.trim().toLowerCase()}.`;
  const names = spellingsOf(call.action).map((action) => start + action);
  return rule.match.filter((pattern) => fitsAny(pattern, names));
}

function say({ arg }: Condition, words: Words, answer: Answer): string {
  if (answer === YES) return words.sentence;
  // A no is that of a masked value, which only stands in for the real one.
  if (answer & YES || answer === NO) return words.doubt;
  return `what ${arg} would run cannot be read from its text`;
}

/** The first of the rule's conditions that the call does not plainly meet. */
function missedBy(rule: Rule, call: Call): string[] {
  const others = rule.callers.find((one) => testCallers(one, call) !== YES);
  if (others) return [sayCallers(others, call)];
  for (const condition of rule.conditions) {
    const answer = testCondition(condition, call);
    if (answer === YES) continue;
    const found = sayFound(condition, call, condition.negate);
    const sure = answer === NO ? YES : answer;
    return [found ?? say(condition, condition.opposite, sure)];
  }
  return [];
}

function causesOf(missed: Rule[], call: Call): string {
  if (missed.length > MOST_CAUSES) return "";
  const causes = new Set(missed.flatMap((rule) => missedBy(rule, call)));
  const said = [...causes].join(", and ");
  return said && said.length <= LONGEST_CAUSES ? `: ${said}` : "";
}

/** Why none of the `passed` rules allowed the call, if any of them allows some. */
export function whyNotAllowed(passed: Rule[], call: Call): string | undefined {
  const missed = passed.filter(({ verdict }) => verdict === "allow");
  if (missed.length === 0) return undefined;
  return `no rule allows this call${causesOf(missed, call)}`;
}

/** For a rule with no conditions, which is "always" only if no rule before it says otherwise. */
function whyLeftOver(rule: Rule, passed: Rule[], call: Call): string {
  const others = passed.filter(({ verdict }) => verdict !== rule.verdict);
  if (others.length === 0) return rule.reason.why;
  if (rule.verdict === "allow")
    return "no rule above holds or blocks this call";
  if (rule.verdict === "ask")
    return whyNotAllowed(others, call) ?? rule.reason.why;
  return `no rule above lets this call through${causesOf(others, call)}`;
}

/** `passed` are the rules for this tool that were tried first, and did not fit the call. */
export function reasonFor(rule: Rule, call: Call, passed: Rule[]): Reason {
  const { reason, callers, conditions } = rule;
  // Allowed calls are most calls, and have no card.
  if (rule.verdict === "allow") {
    if (conditions.length + callers.length > 0 || passed.length === 0)
      return reason;
    return { ...reason, why: whyLeftOver(rule, passed, call) };
  }
  const whose = callers.map((one) => ({
    label: one.label,
    cause: sayCallers(one, call),
  }));
  const met = conditions.map((condition) => {
    const words = wordsFor(condition, call);
    const cause =
      sayFound(condition, call, !condition.negate) ??
      say(condition, words, testCondition(condition, call));
    return { label: words.label, cause };
  });
  const said = [...whose, ...met];
  const why =
    said.map(({ cause }) => cause).join(", and ") ||
    whyLeftOver(rule, passed, call);
  const fitted = ruleName(rule.prefix, matchThatFits(rule, call), said);
  return { ...reason, why, ...(fitted !== reason.rule && { fitted }) };
}

/** The rule's description is left out, since it tells why calls run. */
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
