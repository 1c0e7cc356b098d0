// An outline is all that a policy means, as plain data with its secrets masked. It is stored, and the
// next version is compared with it, so renaming a field or a setting here shows up as an edit.
import { maskArgs, maskOptional, maskText } from "../../calls/masking.ts";
import { PROTECTED_BRANCHES } from "../../effects/context.ts";
import type { Json } from "../../input/json.ts";
import type { Scope } from "../../policy/compare/rules.ts";
import { nameOfAlways } from "../../policy/file/always.ts";
import type { Limit } from "../../policy/limit.ts";
import type { Condition, ConditionData } from "../../policy/match/condition.ts";
import { regexIn } from "../../policy/match/pattern.ts";
import { describeCondition } from "../../policy/match/words.ts";
import {
  type Agent,
  allRules,
  type GrantTerms,
  type Policy,
  type Rule,
} from "../../policy/policy.ts";
import type { Reason, Terms } from "../../policy/verdict.ts";
import { plain, type Settings, spellList, time } from "../setting.ts";

export interface ConditionOutline extends ConditionData {
  label: string;
}

/** What becomes of the calls that a rule is for. */
export interface Outcome {
  verdict: Rule["verdict"];
  limits: Omit<Limit, "line">[];
  terms: Terms;
  grant?: Omit<GrantTerms, "rule">;
}

export interface RuleOutline extends Scope, Outcome {
  conditions: ConditionOutline[];
  line?: number;
  description?: string;
  /** Set for a connector's setting that works as a rule does, such as `vault is sensitive`. */
  setting?: string;
}

export interface PolicyOutline {
  /** In the order in which they are tried. */
  rules: RuleOutline[];
  asksByRisk: boolean;
  terms: Terms;
  settings: Settings;
  /** The policy set of each agent that has one on a connector. */
  assigned: [name: string, set: { name: string; isMissing: boolean }][];
}

const sorted = (items: string[]) => [...new Set(items)].sort();
const masked = (items: readonly string[], mask = maskText) =>
  sorted(
    items.map((item) => {
      const kept = item === "*" ? item : mask(item);
      // A regex with a mask in it may not compile, so it is stored in a form that is not a regex.
      return kept !== item && regexIn(kept) ? `regex ${kept}` : kept;
    }),
  );
const byName = <T>(named: Map<string, T>) =>
  [...named].sort(([a], [b]) => (a < b ? -1 : 1));

function outlineOfCondition(condition: Condition): ConditionOutline {
  const { arg, negate, bounds, kinds, traits, leaves } = condition;
  // The argument's name, such as `api_key`, can mark a pattern as a secret.
  const key = condition.path.at(-1) ?? "";
  const patterns = masked(condition.patterns, (one) =>
    String(Object.values(maskArgs({ [key]: one }))[0]),
  );
  const listed = traits && sorted(traits.listed);
  return {
    arg,
    negate,
    patterns,
    bounds,
    kinds,
    traits: listed && { key: traits.key, listed },
    label: describeCondition(condition, listed ?? patterns).label,
    leaves,
  };
}

function outlineOfRule(rule: Rule, set?: string): RuleOutline {
  const { line, prefix, verdict, terms, grant } = rule;
  return {
    line,
    prefix,
    match: masked(rule.match),
    set,
    callers: rule.callers.map(({ field, patterns }) => ({
      field,
      patterns: masked(patterns),
    })),
    conditions: rule.conditions
      .map(outlineOfCondition)
      .sort((a, b) => (a.label < b.label ? -1 : 1)),
    verdict,
    limits: rule.limits.map(({ line: _line, ...limit }) => limit),
    terms,
    grant: grant && {
      upTo: grant.upTo,
      span: grant.span,
      calls: grant.calls,
      same: grant.same,
      targets: grant.targets,
    },
    description: maskOptional(rule.reason.description),
  };
}

function rulesOf(policy: Policy): RuleOutline[] {
  // `enabled: false` and `sensitive: true` act as a block and an ask for all of a connector's tools.
  const asRule = (slug: string, verdict: Rule["verdict"], reason?: Reason) => {
    if (!reason) return [];
    const scope = { prefix: `${slug}.`, match: ["*"], callers: [] };
    const outcome = { verdict, limits: [], terms: policy.terms };
    const { line, rule: setting } = reason;
    return [{ ...scope, conditions: [], ...outcome, line, setting }];
  };
  const connectors = byName(policy.connectors);
  return [
    ...connectors.flatMap(([slug, one]) => asRule(slug, "block", one.disabled)),
    ...policy.rules.all.map((rule) => outlineOfRule(rule)),
    ...connectors.flatMap(([slug, { sets, rules, sensitive }]) => [
      ...byName(sets).flatMap(([name, { all }]) =>
        all.map((rule) => outlineOfRule(rule, `${slug}/${name}`)),
      ),
      ...rules.all.map((rule) => outlineOfRule(rule)),
      ...asRule(slug, "ask", sensitive),
    ]),
  ];
}

/** Any change to a program's entry may loosen, except to `examples` and `says`, which decide nothing. */
function programSettings(path: string, value: Json): Settings {
  const isWordList =
    Array.isArray(value) && value.every((one) => typeof one !== "object");
  const isNested = typeof value === "object" && !isWordList;
  const entries = isNested ? Object.entries(value ?? {}) : [];
  if (entries.length > 0) {
    return entries.flatMap(([key, inner]) =>
      programSettings(`${path}.${key}`, inner),
    );
  }
  const items = [isNested ? "{}" : maskText([value].flat().join(" "))];
  const isComment = /^programs\.[^.]+\.(commands\.[^.]+\.)*(examples\.|says$)/;
  const loosens = isComment.test(path) ? undefined : "maybe";
  return [[maskText(path), { items, gain: loosens, loss: loosens }]];
}

function catalogueSettings({ effectSettings }: Policy): Settings {
  const { programs, wrappers } = effectSettings.written;
  const own = Object.entries(programs ?? {});
  const branches = masked(
    effectSettings.protectedBranches ?? PROTECTED_BRANCHES,
  );
  return [
    ...own.flatMap(([name, one]) => programSettings(`programs.${name}`, one)),
    ["wrappers", { items: masked(wrappers), gain: "maybe", loss: "maybe" }],
    ["protected_branches", { items: branches, hasPatterns: true, loss: "yes" }],
  ];
}

function sandboxSettings({ sandbox }: Policy): Settings {
  return [
    ["sandbox.write", { items: masked(sandbox.write), gain: "yes" }],
    ["sandbox.read", { items: masked(sandbox.read), gain: "yes" }],
    ["sandbox.hide", { items: masked(sandbox.hide), loss: "yes" }],
  ];
}

function alwaysSettings({ always }: Policy): Settings {
  return always.map((rule) => {
    const { tool, effects, command, by = "an edit" } = rule;
    const all = [...effects, ...(command?.effects ?? [])];
    const name = `always ${nameOfAlways(rule)} [${[maskText(tool), ...all].join(", ")}]`;
    return [name, { items: masked([`allowed by ${by}`]), gain: "yes" }];
  });
}

function riskSettings({ connectors }: Policy): Settings {
  return [...connectors].flatMap(([slug, { risks }]) =>
    risks.map(({ risk, match }): Settings[number] => [
      `connectors.${slug}.risk.${risk}`,
      {
        items: masked(match),
        hasPatterns: true,
        // A tool that no list names has whatever risk its call claims.
        ...(risk === "read" ? { gain: "yes" } : { loss: "maybe" }),
      },
    ]),
  );
}

function agentSettings({ agents }: Policy): Settings {
  return [...agents].map(([name, { access }]) => [
    `agents.${name}.connectors`,
    {
      items: access ? [...access.connectors] : ["*"],
      unset: { items: ["*"] },
      hasPatterns: true,
      gain: "yes",
    },
  ]);
}

function displaySettings(policy: Policy): Settings {
  const bounded = new Set(
    allRules(policy)
      .filter(({ verdict }) => verdict === "allow")
      .flatMap(({ conditions }) => conditions)
      .flatMap(({ arg, bounds }) => (bounds ? arg : [])),
  );
  // Of two entries for the same tools, the first is used.
  return policy.displays.toReversed().map(({ match, display }) => {
    const formats = Object.entries(display.formats).map(
      ([path, { as, currency = "" }]) => `${path} as ${as} ${currency}`.trim(),
    );
    const items = masked([...display.headlines, ...formats]);
    // An allow's bound holds only for amounts in the displayed currency.
    const isUsedByBound = Object.entries(display.formats).some(
      ([path, { currency }]) => currency && bounded.has(path),
    );
    const loss = isUsedByBound ? "maybe" : undefined;
    return [`display of ${spellList(masked(match))}`, { items, loss }];
  });
}

function assignedTo([agent, { sets }]: [string, Agent]) {
  return [...sets].map(([slug, set]): PolicyOutline["assigned"][number] => [
    `agents.${agent}.policy_sets.${slug}`,
    { name: `${slug}/${set.name}`, isMissing: "missing" in set },
  ]);
}

export function outlineOfPolicy(policy: Policy): PolicyOutline {
  const { file, defaultMode, terms } = policy;
  const asksByRisk = defaultMode === "risk";
  return {
    rules: rulesOf(policy),
    asksByRisk,
    terms,
    settings: [
      ["the file", plain(maskText(file))],
      ["default_mode", { items: [defaultMode], leeway: asksByRisk ? 0 : 1 }],
      ["approvals.ttl", time(terms.ttl)],
      ["approvals.collect_within", time(terms.collectWithin)],
      ...alwaysSettings(policy),
      ...riskSettings(policy),
      ...agentSettings(policy),
      ...catalogueSettings(policy),
      ...sandboxSettings(policy),
      ...displaySettings(policy),
    ],
    assigned: [...policy.agents].flatMap(assignedTo),
  };
}
