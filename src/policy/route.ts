import type { Call, Risk } from "../calls/call.ts";
import { type Harm, harmInName } from "../effects/tools/name.ts";
import type { Policy, Rule } from "./policy.ts";
import type { Reason } from "./verdict.ts";

/** The part of a policy that applies to one agent's calls to one tool, whatever their arguments. */
export interface Route {
  /** Why a setting blocks the call before any rule is tried, if one does. */
  barred?: Reason;
  /** The rules whose `match` fits, in the order they are tried. */
  rules: Rule[];
  sensitive?: Reason;
  /** The risk that the connector's own lists give the tool. */
  risk?: Risk;
  /** Set if the tool's name contradicts a claim that it only reads, and no list gives its risk. */
  harm?: Harm;
}

/** Agents choose the tools' names, so the cache is bounded. */
const MAX_CACHED_ROUTES = 10_000;
const MAX_KEY_LENGTH = 400;

const caches = new WeakMap<Policy, Map<string, Route>>();

/** The action as sent, and with each run of punctuation as `_`, which is how policies written for Kortix spell it. */
export function spellingsOf(action: string): string[] {
  const plain = action.replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^_|_$/g, "");
  return plain === action ? [action] : [action, plain];
}

const slugOf = (call: Call) => call.connector.trim().toLowerCase();

/** Each spelling of `connector.action`. */
export function toolNamesOf(call: Call): string[] {
  return spellingsOf(call.action).map((action) => `${slugOf(call)}.${action}`);
}

function findRoute(policy: Policy, call: Call): Route {
  const agent = policy.agents.get(call.agent.toLowerCase());
  const slug = slugOf(call);
  const connector = policy.connectors.get(slug);
  const actions = spellingsOf(call.action);
  const risk = connector?.risks.find((level) =>
    level.tools.fitsAny(actions),
  )?.risk;
  const harm = risk ? undefined : harmInName(call.action, slug);
  const blocked = { rules: [], risk, harm };

  if (connector?.disabled) return { ...blocked, barred: connector.disabled };
  if (agent?.access && !agent.access.connectors.has(slug)) {
    return { ...blocked, barred: agent.access.otherwise };
  }
  const set = agent?.sets.get(slug);
  if (set && "missing" in set) return { ...blocked, barred: set.missing };

  const rules = [
    ...policy.rules.fitting(toolNamesOf(call)),
    ...(set?.rules.fitting(actions) ?? []),
    ...(connector?.rules.fitting(actions) ?? []),
  ];
  return { rules, sensitive: connector?.sensitive, risk, harm };
}

/** Routes are cached, so a call costs the same however many rules there are for other tools. */
export function routeOf(policy: Policy, call: Call): Route {
  const key = JSON.stringify([call.agent, call.connector, call.action]);
  let cache = caches.get(policy);
  const cached = cache?.get(key);
  if (cached) return cached;
  if (!cache || cache.size >= MAX_CACHED_ROUTES) {
    cache = new Map();
    caches.set(policy, cache);
  }
  const route = findRoute(policy, call);
  if (key.length <= MAX_KEY_LENGTH) cache.set(key, route);
  return route;
}

/** The connector's own lists outrank what the call says of its risk. */
export function withRisk(call: Call, { risk }: Route): Call {
  return risk ? { ...call, risk } : call;
}

/** How the policy wants this tool's calls put into words, if it says. */
export function displayFor({ displays }: Policy, call: Call) {
  const names = toolNamesOf(call);
  return displays.find(({ tools }) => tools.fitsAny(names))?.display;
}
