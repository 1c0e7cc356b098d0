// Reads the `connectors` section, and the `agents` section, which says how each agent may use them.
import { RISKS } from "../../calls/call.ts";
import { quoted } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import type { Agent, Connector } from "../policy.ts";
import type { Reason } from "../verdict.ts";
import { readNames } from "./patterns.ts";
import { type RuleContext, readRules } from "./rule.ts";
import { sharedKeys } from "./shared-keys.ts";

/** The reason for a verdict that comes from a setting, and not from a rule. */
function reasonAt(field: Field, rule: string, why: string): Reason {
  return { file: field.file, line: field.line, rule, why, tested: [] };
}

function readSlug(field: Field): string {
  if (/^[^\s*,]+$/.test(field.word())) return field.word();
  throw field.wrong(
    "Use one connector's name, with no spaces, commas or stars.",
  );
}

function readRisks(field: Field | undefined): Connector["risks"] {
  const levels = field?.keys(RISKS) ?? {};
  return RISKS.toReversed().flatMap((risk) => {
    const level = levels[risk];
    return level ? [{ risk, ...readNames(level.items()) }] : [];
  });
}

function readSets(
  field: Field | undefined,
  slug: string,
  context: RuleContext,
): Connector["sets"] {
  const sets: Connector["sets"] = new Map();
  for (const [name, set] of field?.named() ?? []) {
    if (name === "base") {
      throw set.refusal(
        "base means no policy set. Give this one another name.",
      );
    }
    const { policies } = set.keys(["description", "policies"]);
    sets.set(name, readRules(policies, context, `${slug}.`));
  }
  return sets;
}

export function readConnectors(
  list: Field | undefined,
  context: RuleContext,
): Map<string, Connector> {
  const connectors = new Map<string, Connector>();
  for (const item of list?.list() ?? []) {
    const keys = sharedKeys(item, [
      "slug",
      "enabled",
      "sensitive",
      "risk",
      "policies",
      "policy_sets",
    ]);
    if (!keys.slug) {
      throw item.refusal("the connector has no slug. Add `slug: NAME`.");
    }
    const slug = readSlug(keys.slug);
    if (connectors.has(slug)) {
      throw keys.slug.refusal(
        `the connector ${quoted(slug)} is listed twice. Merge the two.`,
      );
    }
    const connector: Connector = {
      risks: readRisks(keys.risk),
      rules: readRules(keys.policies, context, `${slug}.`),
      sets: readSets(keys.policy_sets, slug, context),
    };
    if (keys.enabled?.boolean() === false) {
      const why = `the connector ${slug} is turned off`;
      connector.disabled = reasonAt(keys.enabled, `${slug} is disabled`, why);
    }
    if (keys.sensitive?.boolean()) {
      const why = `every call to ${slug} needs approval`;
      const rule = `${slug} is sensitive`;
      connector.sensitive = reasonAt(keys.sensitive, rule, why);
    }
    connectors.set(slug, connector);
  }
  return connectors;
}

function readAccess(field: Field, agent: string): Agent["access"] {
  const word = field.isList ? undefined : field.word();
  const items = word === "none" ? [] : field.items();
  if (word === "all" || items.some((item) => item.word() === "*")) {
    return undefined;
  }
  const why = `${agent} is not granted this connector`;
  return {
    connectors: new Set(items.map(readSlug)),
    otherwise: reasonAt(field, `agents.${agent}.connectors`, why),
  };
}

function readAgent(
  field: Field,
  agent: string,
  connectors: Map<string, Connector>,
): Agent {
  const keys = sharedKeys(field, ["connectors", "policy_sets"]);
  const sets: Agent["sets"] = new Map();
  for (const [slug, choice] of keys.policy_sets?.named() ?? []) {
    const name = choice.word();
    if (name === "base") continue;
    const rules = connectors.get(slug)?.sets.get(name);
    const missing = reasonAt(
      choice,
      `agents.${agent}.policy_sets.${slug}`,
      `${agent} is assigned the policy set ${name}, which ${slug} does not have`,
    );
    sets.set(slug, rules ? { name, rules } : { name, missing });
  }
  return {
    access: keys.connectors && readAccess(keys.connectors, agent),
    sets,
  };
}

/** Kortix's first format lists agents, each with a `name`; its second keys them by name. */
function byName(section: Field): Map<string, Field> {
  if (!section.isList) return section.named();
  const agents = new Map<string, Field>();
  for (const item of section.list()) {
    const name = item.entries().get("name")?.word();
    if (!name) throw item.refusal("the agent has no name. Add `name: NAME`.");
    if (agents.has(name)) {
      throw item.refusal(`${quoted(name)} is listed twice. Merge the two.`);
    }
    agents.set(name, item);
  }
  return agents;
}

export function readAgents(
  section: Field | undefined,
  connectors: Map<string, Connector>,
): Map<string, Agent> {
  const agents = new Map<string, Agent>();
  for (const [name, field] of section ? byName(section) : []) {
    agents.set(name, readAgent(field, name, connectors));
  }
  return agents;
}
