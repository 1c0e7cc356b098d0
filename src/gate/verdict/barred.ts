// Whether an agent is barred from a whole connector. The MCP proxy then also refuses the messages
// that are not tool calls, which no rule would otherwise cover.

import type { Call } from "../../calls/call.ts";
import type { ActivePause } from "../../holds/pauses.ts";
import { covers, globAround, overlaps } from "../../policy/compare/patterns.ts";
import { NO, YES } from "../../policy/match/answer.ts";
import { testCallers } from "../../policy/match/callers.ts";
import type { Policy } from "../../policy/policy.ts";
import { routeOf } from "../../policy/route.ts";
import type { Reason } from "../../policy/verdict.ts";

export type Access = Pick<Call, "agent" | "connector" | "account">;

/** The rule that blocks every tool of the connector, unless a rule before it could let one through. */
function blanketBlock(policy: Policy, call: Call): Reason | undefined {
  const slug = call.connector.trim().toLowerCase();
  const set = policy.agents.get(call.agent.toLowerCase())?.sets.get(slug);
  const rules = [
    ...policy.rules.all,
    ...(set && "rules" in set ? set.rules.all : []),
    ...(policy.connectors.get(slug)?.rules.all ?? []),
  ];
  for (const rule of rules) {
    const answers = rule.callers.map((callers) => testCallers(callers, call));
    if (answers.includes(NO)) continue;
    const everyTool = rule.prefix ? "*" : `${slug}.*`;
    if (rule.verdict !== "block") {
      if (overlaps(rule.match.map(globAround), everyTool)) return undefined;
    } else if (
      rule.conditions.length === 0 &&
      answers.every((answer) => answer === YES) &&
      covers(rule.match, everyTool)
    ) {
      return rule.reason;
    }
  }
  return undefined;
}

/** Why every call of this agent to this connector is blocked, if it is. */
export function barOf(
  access: Access,
  policy: Policy,
  pause: ActivePause | undefined,
): Reason | undefined {
  if (pause?.block) return pause.reason;
  const call = { ...access, action: "", args: {} };
  return routeOf(policy, call).barred ?? blanketBlock(policy, call);
}
