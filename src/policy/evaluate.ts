import type { Call, Risk } from "../calls/call.ts";
import type { Harm } from "../effects/tools/name.ts";
import { whyUncounted } from "./limit.ts";
import { type Answer, NO, UNREADABLE, UNSURE, YES } from "./match/answer.ts";
import { testCallers } from "./match/callers.ts";
import { testCondition } from "./match/condition.ts";
import type { Policy, Rule } from "./policy.ts";
import { routeOf, withRisk } from "./route.ts";
import type { Reason, Verdict } from "./verdict.ts";
import { reasonFor, reasonOfLimit, whyNotAllowed } from "./why.ts";

/** One of YES, NO, UNSURE and UNREADABLE for all of a rule's conditions together. */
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

/** Why the rule's limits turn the call away, if they do. */
function limitOf(
  rule: Rule,
  call: Call,
  fits: boolean,
  answerOf: typeof testCondition,
  excessOf?: (rule: Rule) => string | undefined,
): string | undefined {
  const uncounted = whyUncounted(rule.limits, call.args);
  if (fits) return uncounted ?? excessOf?.(rule);
  // With no amount, `amount < 5000` is unsure: that must not be a way round the limit.
  const asking: Rule = { ...rule, verdict: "ask" };
  return judgeRule(asking, call, answerOf) === NO ? undefined : uncounted;
}

/** The block's own words would say that the tool never runs. */
function blockPast(limited: Reason, block: Verdict): Verdict {
  return { ...block, reason: { ...block.reason, why: limited.why } };
}

function byDefault(policy: Policy, risk: Risk, harm?: Harm): Verdict {
  const verdict = policy.defaults[risk];
  if (!harm || verdict.verdict === "allow") return verdict;
  const why = `it is declared a read, but ${harm.why}`;
  return { ...verdict, reason: { ...verdict.reason, why } };
}

/**
 * `onTried` hears of each rule whose `match` fits, until the search ends.
 * `answerOf` is for a caller who knows more of the arguments than `call` shows.
 * `excessOf` says why too much has been spent for a rule with limits to let the call run.
 */
export function evaluate(
  policy: Policy,
  given: Call,
  onTried?: (rule: Rule, applies: boolean) => void,
  answerOf = testCondition,
  excessOf?: (rule: Rule) => string | undefined,
): Verdict {
  const route = routeOf(policy, given);
  const call = withRisk(given, route);
  const harm = call.risk === "read" ? route.harm : undefined;
  const risk = harm?.risk ?? call.risk ?? "write";
  if (route.barred) {
    return {
      verdict: "block",
      risk,
      reason: route.barred,
      terms: policy.terms,
    };
  }

  // An ask that is only unsure must not hide a stricter rule below it.
  let held: Verdict | undefined;
  const passed: Rule[] = [];
  // Once a limit has turned the call away, no other allow may catch it.
  let limited: Reason | undefined;
  for (const rule of route.rules) {
    if (limited && rule.verdict === "allow") continue;
    const answer = judgeRule(rule, call, answerOf);
    onTried?.(rule, answer !== NO);
    if (rule.limits.length > 0) {
      const why = limitOf(rule, call, answer !== NO, answerOf, excessOf);
      limited = why ? reasonOfLimit(rule, why) : undefined;
      if (limited) continue;
    }
    if (answer === NO) {
      passed.push(rule);
      continue;
    }
    const found: Verdict = {
      verdict: answer === UNREADABLE ? "ask" : rule.verdict,
      risk,
      reason: reasonFor(rule, call, passed),
      terms: rule.terms,
    };
    if (found.verdict === "block") {
      return limited ? blockPast(limited, found) : found;
    }
    if (found.verdict === "allow") return held ?? found;
    if (!held || found.terms.quorum > held.terms.quorum) held = found;
    if (answer === YES) break;
  }
  if (limited) {
    const terms = held?.terms ?? policy.terms;
    return { verdict: "ask", risk, reason: limited, terms };
  }
  if (held) return held;

  if (!route.sensitive) return byDefault(policy, risk, harm);
  const why = whyNotAllowed(passed, call) ?? route.sensitive.why;
  const reason = { ...route.sensitive, why };
  return { verdict: "ask", risk, reason, terms: policy.terms };
}
