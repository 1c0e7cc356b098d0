// Shows how the policy reached a verdict, for `desk policy check`.

import type { Call } from "../../calls/call.ts";
import { judgeRule } from "../../policy/evaluate.ts";
import { type Answer, NO, YES } from "../../policy/match/answer.ts";
import { testCallers } from "../../policy/match/callers.ts";
import { testCondition, traitsOf } from "../../policy/match/condition.ts";
import type { Trait, Traits } from "../../policy/match/traits.ts";
import type { Policy, Rule } from "../../policy/policy.ts";
import { routeOf, withRisk } from "../../policy/route.ts";
import { type Judged, judge } from "./judge.ts";

export interface Step {
  rule: Rule;
  outcome: "applies" | "does not fit" | "other tools";
  conditions: {
    label: string;
    answer: "yes" | "no" | "unsure";
    key?: Traits["key"];
    found?: Trait[];
  }[];
}

function wordOf(answer: Answer): Step["conditions"][number]["answer"] {
  if (answer === YES) return "yes";
  return answer === NO ? "no" : "unsure";
}

/** The verdict, and each rule that was tried or skipped on the way to it. */
export function explain(
  policy: Policy,
  call: Call,
): { verdict: Judged; steps: Step[] } {
  const tried = new Map<Rule, boolean>();
  const verdict = judge(call, {
    policy,
    onTried: (rule, applies) => tried.set(rule, applies),
  });
  const callWithRisk = withRisk(call, routeOf(policy, call));

  // The top-level rules above the deciding one are listed too, even those for other tools.
  const topLevel = policy.rules.all;
  const [last, lastApplies] = [...tried].at(-1) ?? [];
  const end = last && lastApplies ? topLevel.indexOf(last) : -1;
  // An agent that is barred from the connector is blocked before any rule is tried.
  const isBarred = verdict.verdict === "block" && !lastApplies;
  const passed = isBarred ? [] : topLevel.slice(0, end < 0 ? undefined : end);

  const steps = [...new Set([...passed, ...tried.keys()])].map((rule): Step => {
    if (!tried.has(rule))
      return { rule, outcome: "other tools", conditions: [] };
    return {
      rule,
      outcome: tried.get(rule) ? "applies" : "does not fit",
      conditions: [
        ...rule.callers.map((callers) => ({
          label: callers.label,
          answer: wordOf(testCallers(callers, call)),
        })),
        ...rule.conditions.map((condition) => ({
          label: condition.label,
          answer: wordOf(testCondition(condition, callWithRisk)),
          key: condition.traits?.key,
          found: traitsOf(condition, callWithRisk),
        })),
      ],
    };
  });
  return { verdict, steps };
}

/** Whether a rule for the call's tool would apply to it, were it tried first. */
export function fits(policy: Policy, rule: Rule, call: Call): boolean {
  return judgeRule(rule, withRisk(call, routeOf(policy, call))) !== NO;
}
