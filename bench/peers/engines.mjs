// The same rules in four engines. Each gives a function from a call to allow, ask or block.
import cedar from "@cedar-policy/cedar-wasm/nodejs";
import { newEnforcer, newModelFromString } from "casbin";
import { Engine } from "json-rules-engine";
import { evaluate } from "../../dist/src/policy/evaluate.js";
import { parsePolicy } from "../../dist/src/policy/file/load.js";

const toolOf = (call) => `${call.connector}.${call.action}`;

export function ours(rules) {
  const policies = rules.map(({ tool, domain, limit, verdict }) => ({
    match: tool,
    action: verdict === "allow" ? "always_run" : "block",
    conditions: [
      ...(domain ? [{ arg: "to", match: `*@${domain}` }] : []),
      ...(limit ? [{ arg: "amount", lte: limit }] : []),
    ],
  }));
  const file = { policy: { default_mode: "risk" }, policies };
  const policy = parsePolicy(JSON.stringify(file), "policy.yaml");
  return (call) => evaluate(policy, call).verdict;
}

const MODEL = `
[request_definition]
r = tool, to, amount
[policy_definition]
p = tool, domain, limit, eft
[policy_effect]
e = priority(p.eft) || deny
[matchers]
m = r.tool == p.tool && fits(r.to, p.domain, r.amount, p.limit)
`;

async function casbin(rules) {
  const enforcer = await newEnforcer(newModelFromString(MODEL));
  await enforcer.addFunction(
    "fits",
    (to, domain, amount, limit) =>
      (!domain || to.endsWith(`@${domain}`)) &&
      (!limit || amount <= Number(limit)),
  );
  for (const { tool, domain = "", limit = "", verdict } of rules) {
    const effect = verdict === "allow" ? "allow" : "deny";
    await enforcer.addPolicy(tool, domain, String(limit), effect);
  }
  return (call) => {
    const { to, amount } = call.args;
    const [isAllowed, rule] = enforcer.enforceExSync(toolOf(call), to, amount);
    if (isAllowed) return "allow";
    return rule.at(-1) === "deny" ? "block" : "ask";
  };
}

function cedarWasm(rules) {
  const staticPolicies = rules
    .map(({ tool, domain, limit, verdict }) =>
      [
        verdict === "allow" ? "permit" : "forbid",
        `(principal, action == Action::"${tool}", resource)`,
        domain ? `when { context.to like "*@${domain}" }` : "",
        limit ? `when { context.amount <= ${limit} }` : "",
        ";",
      ].join(" "),
    )
    .join("\n");
  cedar.preparsePolicySet("rules", { staticPolicies });
  return (call) => {
    const { response } = cedar.statefulIsAuthorized({
      principal: { type: "Agent", id: call.agent },
      action: { type: "Action", id: toolOf(call) },
      resource: { type: "Account", id: "default" },
      context: call.args,
      preparsedPolicySetId: "rules",
      entities: [],
    });
    if (response.decision === "allow") return "allow";
    return response.diagnostics.reason.length > 0 ? "block" : "ask";
  };
}

function jsonRules(rules) {
  const engine = new Engine();
  engine.addOperator("endsWith", (text, end) => text.endsWith(end));
  for (const { tool, domain, limit, verdict } of rules) {
    const all = [{ fact: "tool", operator: "equal", value: tool }];
    if (domain)
      all.push({ fact: "to", operator: "endsWith", value: `@${domain}` });
    if (limit)
      all.push({ fact: "amount", operator: "lessThanInclusive", value: limit });
    engine.addRule({ conditions: { all }, event: { type: verdict } });
  }
  return async (call) => {
    const { events } = await engine.run({ tool: toolOf(call), ...call.args });
    return events[0]?.type ?? "ask";
  };
}

export const PEERS = {
  casbin,
  "cedar-wasm": cedarWasm,
  "json-rules-engine": jsonRules,
};
