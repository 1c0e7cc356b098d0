import type { Risk } from "../calls/call.ts";
import type { Display } from "../calls/display.ts";
import type { EffectSettings } from "../effects/context.ts";
import type { SandboxSettings } from "../effects/sandbox-rules.ts";
import type { Reach, Target } from "../effects/targets/target.ts";
import type { Limit } from "./limit.ts";
import type { Callers } from "./match/callers.ts";
import type { Condition } from "./match/condition.ts";
import type { Patterns } from "./match/pattern.ts";
import type { RuleList } from "./match/rule-list.ts";
import type { Reason, Terms, Verdict } from "./verdict.ts";

/** Something in the file that loads, but is unlikely to be what its author meant. */
export interface Warning {
  line: number;
  code:
    | "allows-unknown"
    | "unknown-runs"
    | "wrong-example"
    | "shadowed"
    | "block-below-allow"
    | "never-fits"
    | "reads-arguments"
    | "glob-syntax"
    | "folder-as-regex"
    | "odd-space"
    | "clamped-ttl"
    | "missing-set";
  /** The cause and the fix. */
  message: string;
}

/** The longest time of a grant, in milliseconds and as written. */
export interface Span {
  upTo: number;
  span: string;
}

/** What an asking rule lets a person grant. */
export interface GrantTerms extends Span {
  /** A hash of the rule as written. */
  rule: string;
  calls?: number;
  /** The dot paths of the arguments that must be equal. */
  same: string[];
  /** If it is given, what ships or goes outside is offered only on these kinds of target. */
  targets?: Partial<Record<Reach, Span>>;
}

/** An item of `always`: a grant with no end, which a manager has put in the policy. */
export interface AlwaysRule {
  /** `connector.action`, or `connector.*` for all of a coding agent's own tools. */
  tool: string;
  agent: string;
  requester?: string;
  account?: string;
  project?: string;
  /** The values of the arguments that a grant would fix, by dot path. */
  where: Target;
  /** The effects of the tool itself, as opposed to those of its `command`. */
  effects: string[];
  command?: { name: string; effects: string[]; target: Target };
  by?: string;
  reason: Reason;
}

export interface Rule {
  line: number;
  verdict: Verdict["verdict"];
  /** `slug.` for a connector's own rule, whose `match` leaves it out. */
  prefix: string;
  /** Its `match`, as written and compiled. */
  match: string[];
  tools: Patterns;
  callers: Callers[];
  conditions: Condition[];
  limits: Limit[];
  terms: Terms;
  grant?: GrantTerms;
  /** The general reason, which holds for every call that the rule fits. `reasonFor` tailors it to one call. */
  reason: Reason;
}

export interface Connector {
  /** Set when `enabled` is false. */
  disabled?: Reason;
  sensitive?: Reason;
  /** The connector's `risk` lists, the highest risk first. */
  risks: { risk: Risk; match: string[]; tools: Patterns }[];
  rules: RuleList<Rule>;
  sets: Map<string, RuleList<Rule>>;
}

export interface Agent {
  /** The connectors that it may use, and why a call to another is blocked. Absent when it may use all. */
  access?: { connectors: Set<string>; otherwise: Reason };
  /** By connector: the agent's policy set, or why there is none. */
  sets: Map<
    string,
    { name: string } & ({ rules: RuleList<Rule> } | { missing: Reason })
  >;
}

/** A loaded policy file. Slugs and agents' names are in lower case. */
export interface Policy {
  file: string;
  text: string;
  /** The SHA-256 of the text, in hex. */
  hash: string;
  /** Those found while loading. `lint` finds the rest. */
  warnings: Warning[];
  defaultMode: "risk" | "allow_all";
  /** Absent if the file does not state its `default_mode`. */
  defaultModeLine?: number;
  terms: Terms;
  effectSettings: EffectSettings;
  sandbox: SandboxSettings;
  rules: RuleList<Rule>;
  always: AlwaysRule[];
  connectors: Map<string, Connector>;
  agents: Map<string, Agent>;
  /** How cards put calls into words. The first that fits a tool is used. */
  displays: { match: string[]; tools: Patterns; display: Display }[];
}

/** The project's rules, then each connector's and each policy set's. */
export function ruleListsOf(policy: Policy): RuleList<Rule>[] {
  const connectors = [...policy.connectors.values()];
  return [
    policy.rules,
    ...connectors.flatMap(({ rules, sets }) => [rules, ...sets.values()]),
  ];
}

export function allRules(policy: Policy): Rule[] {
  return ruleListsOf(policy).flatMap(({ all }) => all);
}
