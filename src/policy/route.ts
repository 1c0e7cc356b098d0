import type { Call, Risk } from "../calls/call.ts";
import { type Harm, harmInName } from "../effects/tools/name.ts";
import type { Agent, Policy, Rule } from "./policy.ts";
import type { Reason } from "./verdict.ts";

/** All that follows from the agent and the tool, whatever the arguments. */
export interface Route {
  /** Blocks the call before any rule is tried. */
  barred?: Reason;
  /** The rules whose `match` fits, in the order they are tried. */
  rules: Rule[];
  sensitive?: Reason;
  /** From the connector's own lists. */
  risk?: Risk;
  /** What the tool's name says against a claim that it reads. The connector's own lists outrank it. */
  harm?: Harm;
}

/** Agents choose the names, so what is remembered of them is bounded. */
const MAX_ROUTES = 10_000;
const MAX_NAME = 256;

interface Routes {
  count: number;
  /** By the agent's entry in the file, then connector, then action. */
  known: Map<Agent | undefined, Map<string, Map<string, Route>>>;
}

const remembered = new WeakMap<Policy, Routes>();

/** The action as sent, and as Kortix would spell it. */
export function spellingsOf(action: string): string[] {
  const plain = action.replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^_|_$/g, "");
  return plain === action ? [action] : [action, plain];
}

function findRoute(
  policy: Policy,
  agent: Agent | undefined,
  call: Call,
): Route {
  const slug = call.connector.trim().toLowerCase();
  const connector = policy.connectors.get(slug);
  const actions = spellingsOf(call.action);
  const risk = connector?.risks.find((level) =>
    level.actions.fitsAny(actions),
  )?.risk;
  const harm = risk ? undefined : harmInName(call.action, slug);
  const barred = (reason: Reason) => ({
    barred: reason,
    rules: [],
    risk,
    harm,
  });

  if (connector?.disabled) return barred(connector.disabled);
  if (agent?.grant && !agent.grant.connectors.has(slug)) {
    return barred(agent.grant.refusal);
  }
  const set = agent?.sets.get(slug);
  if (set && "missing" in set) return barred(set.missing);

  const rules = [
    ...policy.rules.fitting(actions.map((action) => `${slug}.${action}`)),
    ...(set?.rules.fitting(actions) ?? []),
    ...(connector?.rules.fitting(actions) ?? []),
  ];
  return { rules, sensitive: connector?.sensitive, risk, harm };
}

function remember(
  policy: Policy,
  agent: Agent | undefined,
  call: Call,
  route: Route,
): void {
  if (call.connector.length + call.action.length > MAX_NAME) return;
  let routes = remembered.get(policy);
  if (!routes || routes.count >= MAX_ROUTES) {
    routes = { count: 0, known: new Map() };
    remembered.set(policy, routes);
  }
  const connectors = routes.known.get(agent) ?? new Map();
  const actions = connectors.get(call.connector) ?? new Map();
  routes.known.set(agent, connectors);
  connectors.set(call.connector, actions);
  actions.set(call.action, route);
  routes.count++;
}

/** Worked out once for each tool, so a call costs the same however many rules are about others. */
export function routeOf(policy: Policy, call: Call): Route {
  const agent =
    policy.agents.size > 0
      ? policy.agents.get(call.agent.toLowerCase())
      : undefined;
  const known = remembered
    .get(policy)
    ?.known.get(agent)
    ?.get(call.connector)
    ?.get(call.action);
  if (known) return known;
  const route = findRoute(policy, agent, call);
  remember(policy, agent, call, route);
  return route;
}

/** The connector's own lists outrank what the call says of its risk. */
export function withRisk(call: Call, { risk }: Route): Call {
  return risk ? { ...call, risk } : call;
}

/** How the policy wants this tool's calls put into words, if it says. */
export function displayFor({ displays }: Policy, call: Call) {
  const slug = call.connector.trim().toLowerCase();
  const names = spellingsOf(call.action).map((action) => `${slug}.${action}`);
  return displays.find(({ tools }) => tools.fitsAny(names))?.display;
}
