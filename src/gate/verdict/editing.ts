// An edit has only its editor's vote, so a call that needs a quorum can be edited only into one that does not.
import type { Call } from "../../calls/call.ts";
import { judgeRule } from "../../policy/evaluate.ts";
import { YES } from "../../policy/match/answer.ts";
import type { Policy, Rule } from "../../policy/policy.ts";
import { routeOf, withRisk } from "../../policy/route.ts";

const topKeyOf = (path: string) => path.split(".")[0];

/** A condition that names no argument reads the whole call, and one on `to` may read `cc` too. */
function mayRead({ conditions }: Rule, editable: string[]): boolean {
  return conditions.some(
    ({ arg, recipientStep }) =>
      arg === "" ||
      arg.includes("*") ||
      recipientStep !== undefined ||
      editable.some((path) => topKeyOf(path) === topKeyOf(arg)),
  );
}

/** False only if it is sure that no values of the `editable` arguments lead to a rule for which one vote is enough. */
export function mayAnyEditPass(
  policy: Policy,
  given: Call,
  editable: string[],
): boolean {
  const route = routeOf(policy, given);
  const call = withRisk(given, route);
  for (const rule of route.rules) {
    // An edited call never runs under a limit.
    if (rule.limits.length > 0) continue;
    const takesOneVote =
      rule.verdict === "allow" ||
      (rule.verdict === "ask" && rule.terms.quorum === 1);
    if (mayRead(rule, editable)) {
      if (takesOneVote) return true;
    } else if (judgeRule(rule, call) === YES) {
      return takesOneVote;
    }
  }
  return true;
}
