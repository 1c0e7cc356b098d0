import type { Args, Call } from "../calls/call.ts";
import { type Answer, NO, UNREADABLE, UNSURE, YES } from "./answer.ts";
import { testCondition } from "./condition.ts";
import type { Policy, Rule } from "./policy.ts";
import { routeOf } from "./route.ts";
import type { Verdict } from "./verdict.ts";
import { reasonFor, whyNotAllowed } from "./why.ts";

/** One of YES, NO, UNSURE and UNREADABLE for all of a rule's conditions together. */
function judgeRule(
  rule: Rule,
  args: Args,
  answerOf: typeof testCondition,
): Answer {
  let result = YES;
  for (const condition of rule.conditions) {
    const answer = answerOf(condition, args);
    if (answer === YES) continue;
    if (answer === NO || rule.verdict === "allow") return NO;
    if (!(answer & YES)) result = UNREADABLE;
    else if (result === YES) result = UNSURE;
  }
  return result;
}

/**
 * `onTried` hears of each rule whose `match` fits, until the search ends.
 * `answerOf` is for a caller who knows more of the arguments than `call` shows.
 */
export function evaluate(
  policy: Policy,
  call: Call,
  onTried?: (rule: Rule, applies: boolean) => void,
  answerOf = testCondition,
): Verdict {
  const route = routeOf(policy, call);
  const risk = route.risk ?? call.risk ?? "write";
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
  for (const rule of route.rules) {
    const answer = judgeRule(rule, call.args, answerOf);
    onTried?.(rule, answer !== NO);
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
    if (found.verdict === "block") return found;
    if (found.verdict === "allow") return held ?? found;
    if (!held || found.terms.quorum > held.terms.quorum) held = found;
    if (answer === YES) break;
  }
  if (held) return held;

  if (!route.sensitive) return policy.defaults[risk];
  const why = whyNotAllowed(passed, call.args) ?? route.sensitive.why;
  const reason = { ...route.sensitive, why };
  return { verdict: "ask", risk, reason, terms: policy.terms };
}
