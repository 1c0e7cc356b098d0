import type { Call } from "../../calls/call.ts";
import { judgeRule } from "../../policy/evaluate.ts";
import { NO } from "../../policy/match/answer.ts";
import type { Policy, Rule } from "../../policy/policy.ts";
import { routeOf, withRisk } from "../../policy/route.ts";

/** Whether a rule for the call's tool would apply to it, were it tried first. */
export function fits(policy: Policy, rule: Rule, call: Call): boolean {
  return judgeRule(rule, withRisk(call, routeOf(policy, call))) !== NO;
}
