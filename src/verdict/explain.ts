import type { Args, Call } from "../calls/call.ts";
import { NO, YES } from "../policy/answer.ts";
import { type Condition, testCondition } from "../policy/condition.ts";
import type { Policy, Rule } from "../policy/policy.ts";
import type { Verdict } from "../policy/verdict.ts";
import { judge } from "./judge.ts";

export interface Step {
  rule: Rule;
  outcome: "applies" | "does not fit" | "other tools";
  conditions: { label: string; answer: "yes" | "no" | "unsure" }[];
}

function answerOf(condition: Condition, args: Args) {
  const answer = testCondition(condition, args);
  return answer === YES ? "yes" : answer === NO ? "no" : "unsure";
}

/** The verdict, and the rules that were passed on the way to it. */
export function explain(
  policy: Policy,
  call: Call,
): { verdict: Verdict; steps: Step[] } {
  const tried = new Map<Rule, boolean>();
  const verdict = judge(call, {
    policy,
    onTried: (rule, applies) => tried.set(rule, applies),
  });
  const project = policy.rules.all;
  const [last, lastApplies] = [...tried].at(-1) ?? [];
  const end = last && lastApplies ? project.indexOf(last) : -1;
  const isBarred = verdict.verdict === "block" && !lastApplies;
  const passed = isBarred ? [] : project.slice(0, end < 0 ? undefined : end);

  const steps = [...new Set([...passed, ...tried.keys()])].map((rule): Step => {
    if (!tried.has(rule))
      return { rule, outcome: "other tools", conditions: [] };
    return {
      rule,
      outcome: tried.get(rule) ? "applies" : "does not fit",
      conditions: rule.conditions.map((condition) => ({
        label: condition.label,
        answer: answerOf(condition, call.args),
      })),
    };
  });
  return { verdict, steps };
}
