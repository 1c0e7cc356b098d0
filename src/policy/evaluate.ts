import type { Args, Call, Risk } from "../calls/call.ts";
import { type Answer, NO, UNREADABLE, UNSURE, YES } from "./answer.ts";
import { judge } from "./condition.ts";
import type { Policy, Rule } from "./policy.ts";
import { routeOf } from "./route.ts";
import type { Verdict } from "./verdict.ts";

/** One of YES, NO, UNSURE and UNREADABLE for all of a rule's conditions together. */
function judgeRule(rule: Rule, args: Args, answerOf: typeof judge): Answer {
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

/** The verdict of a rule that applies only because it cannot be ruled out. */
function inDoubt(rule: Rule, answer: Answer, args: Args, risk: Risk): Verdict {
  const unreadable = answer === UNREADABLE;
  const why = rule.conditions
    .map((condition) => {
      const own = judge(condition, args);
      if (own === YES) return condition.sentence;
      if (own & YES) return condition.doubt;
      return `what ${condition.arg} would run cannot be read from its text`;
    })
    .join(", and ");
  return {
    verdict: unreadable ? "ask" : rule.verdict,
    risk,
    reason: { ...rule.reason, why },
    terms: rule.terms,
  };
}

/**
 * `onTried` hears of each rule whose `match` fits, until the search ends.
 * `answerOf` is for a caller who knows more of the arguments than `call` shows.
 */
export function evaluate(
  policy: Policy,
  call: Call,
  onTried?: (rule: Rule, applies: boolean) => void,
  answerOf = judge,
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
  for (const rule of route.rules) {
    const answer = judgeRule(rule, call.args, answerOf);
    onTried?.(rule, answer !== NO);
    if (answer === NO) continue;
    const found =
      answer === YES
        ? {
            verdict: rule.verdict,
            risk,
            reason: rule.reason,
            terms: rule.terms,
          }
        : inDoubt(rule, answer, call.args, risk);
    if (found.verdict === "block") return found;
    if (found.verdict === "allow") return held ?? found;
    if (!held || found.terms.quorum > held.terms.quorum) held = found;
    if (answer === YES) break;
  }
  if (held) return held;

  if (!route.sensitive) return policy.defaults[risk];
  return { verdict: "ask", risk, reason: route.sensitive, terms: policy.terms };
}
