import type { Call } from "../calls/call.ts";
import { asksToLeaveSandbox } from "../calls/plan.ts";
import { LEAVES_SANDBOX } from "../effects/effect.ts";
import { whyUncounted } from "./limit.ts";
import { type Answer, NO, UNREADABLE, UNSURE, YES } from "./match/answer.ts";
import { testCallers } from "./match/callers.ts";
import { testCondition } from "./match/condition.ts";
import type { Policy, Rule } from "./policy.ts";
import { routeOf, withRisk } from "./route.ts";
import type { Reason, Verdict } from "./verdict.ts";
import {
  reasonFor,
  reasonOfDefault,
  reasonOfLimit,
  whyNotAllowed,
} from "./why.ts";

interface Options {
  /** Is called for each rule whose `match` fits, until one decides. */
  onTried?(rule: Rule, applies: boolean): void;
  /** Tests a condition in place of `testCondition`. */
  answerOf?: typeof testCondition;
  /** Says why the call would exceed the rule's limits, if it would. */
  excessOf?(rule: Rule): string | undefined;
  /** Passes over the rules that allow or block. */
  onlyAsking?: boolean;
}

/** The answer for all of a rule's conditions together. An allow needs a sure yes, so it gets only YES or NO. */
export function judgeRule(
  rule: Rule,
  call: Call,
  answerOf = testCondition,
): Answer {
  let result = YES;
  for (const callers of rule.callers) {
    const answer = testCallers(callers, call);
    if (answer === YES) continue;
    if (answer === NO || rule.verdict === "allow") return NO;
    result = answer;
  }
  for (const condition of rule.conditions) {
    const answer = answerOf(condition, call);
    if (answer === YES) continue;
    if (answer === NO || rule.verdict === "allow") return NO;
    if (!(answer & YES)) result = UNREADABLE;
    else if (result === YES) result = UNSURE;
  }
  return result;
}

/** Why the rule's limits keep the call from running, if they do. */
function whyLimited(rule: Rule, call: Call, fits: boolean, options: Options) {
  const uncounted = whyUncounted(rule.limits, call.args);
  if (fits) return uncounted ?? options.excessOf?.(rule);
  // A call with no amount leaves `amount < 5000` unsure. It must not get past the limit to a later allow.
  const asking: Rule = { ...rule, verdict: "ask" };
  const mayFit = judgeRule(asking, call, options.answerOf) !== NO;
  return mayFit ? uncounted : undefined;
}

/** The policy's verdict on a call. Pauses, grants and earlier denials are for the gate to add. */
export function evaluate(
  policy: Policy,
  call: Call,
  options: Options = {},
): Verdict {
  const found = verdictOfRules(policy, call, options);
  if (found.verdict === "block" || !asksToLeaveSandbox(call.args.command))
    return found;
  // Only a person can let a command out of the sandbox, and their card must say so.
  const { why } = found.reason;
  if (found.verdict === "ask" && why.includes(LEAVES_SANDBOX)) return found;
  const reason = {
    ...found.reason,
    description: undefined,
    why: found.verdict === "ask" ? `${LEAVES_SANDBOX}; ${why}` : LEAVES_SANDBOX,
  };
  return { ...found, verdict: "ask", reason };
}

function verdictOfRules(
  policy: Policy,
  given: Call,
  options: Options,
): Verdict {
  const route = routeOf(policy, given);
  const call = withRisk(given, route);
  const harm = call.risk === "read" ? route.harm : undefined;
  const risk = harm?.risk ?? call.risk ?? "write";
  const { terms } = policy;
  const { barred, sensitive } = route;
  if (barred) return { verdict: "block", risk, reason: barred, terms };

  // The strictest ask so far. An unsure ask does not end the search, or it could hide a stricter rule below it.
  let asked: Verdict | undefined;
  let hasMetAskRule = false;
  // The rules for this tool that did not fit the call, to explain the verdict with.
  const missed: Rule[] = [];
  // Once the call is past a limit, no other allow may let it run.
  let limited: Reason | undefined;
  for (const rule of route.rules) {
    if (limited && rule.verdict === "allow") continue;
    if (options.onlyAsking && rule.verdict !== "ask") continue;
    const answer = judgeRule(rule, call, options.answerOf);
    options.onTried?.(rule, answer !== NO);
    if (rule.limits.length > 0) {
      const why = whyLimited(rule, call, answer !== NO, options);
      limited = why ? reasonOfLimit(rule, why) : undefined;
      if (limited) continue;
    }
    if (answer === NO) {
      missed.push(rule);
      continue;
    }
    const found: Verdict = {
      verdict: answer === UNREADABLE ? "ask" : rule.verdict,
      risk,
      reason: reasonFor(rule, call, missed),
      terms: rule.terms,
    };
    if (found.verdict === "block") {
      if (!limited) return found;
      // The block's own reason would say that the tool never runs.
      return { ...found, reason: { ...found.reason, why: limited.why } };
    }
    if (found.verdict === "allow") return asked ?? found;
    if (!asked || found.terms.quorum > asked.terms.quorum) asked = found;
    // A block asks about a call that it cannot read. It names no approvers, so the next ask rule does.
    if (!hasMetAskRule) asked = { ...asked, terms: rule.terms };
    hasMetAskRule ||= rule.verdict === "ask";
    if (answer === YES) break;
  }
  if (limited)
    return { verdict: "ask", risk, terms, ...asked, reason: limited };
  if (asked) return asked;

  if (sensitive) {
    const why = whyNotAllowed(missed, call) ?? sensitive.why;
    return { verdict: "ask", risk, reason: { ...sensitive, why }, terms };
  }
  const asks = policy.defaultMode === "risk" && risk !== "read";
  const reason = reasonOfDefault(policy, risk, asks ? harm : undefined);
  return { verdict: asks ? "ask" : "allow", risk, reason, terms };
}
