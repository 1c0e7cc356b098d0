import type { Risk } from "../calls/call.ts";
import type { Display } from "../calls/display.ts";
import type { EffectSettings } from "../effects/context.ts";
import type { Limit } from "./limit.ts";
import type { Callers } from "./match/callers.ts";
import type { Condition } from "./match/condition.ts";
import type { Patterns } from "./match/patterns/pattern.ts";
import type { RuleList } from "./match/rule-list.ts";
import type { Reason, Terms, Verdict } from "./verdict.ts";

/** A `ttl` outside its limits, and the limit that is used for it. */
export interface Clamp {
  line: number;
  written: string;
  used: string;
}

/** What an asking rule lets a person grant. */
export interface GrantTerms {
  /** A hash of the rule as written. */
  rule: string;
  /** The longest span, in milliseconds and as written. */
  upTo: number;
  span: string;
  calls?: number;
  /** The dot paths of the arguments that must be equal. */
  same: string[];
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
  clamped?: Clamp;
  /** In words that cover every call that it fits. */
  reason: Reason;
}

export interface Connector {
  /** Set when `enabled` is false. */
  disabled?: Reason;
  sensitive?: Reason;
  /** Highest first. */
  risks: { risk: Risk; match: string[]; actions: Patterns }[];
  rules: RuleList<Rule>;
  sets: Map<string, RuleList<Rule>>;
}

export interface Agent {
  /** Absent when the agent may use every connector. */
  grant?: { connectors: Set<string>; refusal: Reason };
  /** By connector: the agent's policy set, or why there is none. */
  sets: Map<
    string,
    { name: string } & ({ rules: RuleList<Rule> } | { missing: Reason })
  >;
}

/** A loaded policy file. Slugs and agents' names are in lower case. */
export interface Policy {
  file: string;
  /** The SHA-256 of the file's text, in hex. */
  hash: string;
  /** Where a no-break space stands for a plain one, in a file that loaded all the same. */
  misplacedSpaceLine?: number;
  defaultMode: "risk" | "allow_all";
  /** For a call that nothing else decides. */
  defaults: Record<Risk, Verdict>;
  terms: Terms;
  clamped?: Clamp;
  effectSettings: EffectSettings;
  rules: RuleList<Rule>;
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
