import { quoted } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import type { Agent, Connector } from "../policy.ts";
import { readSlug } from "./connectors.ts";
import { reasonAt, sharedKeys } from "./shared-keys.ts";

function readGrant(field: Field, agent: string): Agent["grant"] {
  const word = field.isList ? undefined : field.word();
  if (word === "all") return undefined;
  const items = field.isList ? field.list() : word === "none" ? [] : [field];
  if (items.some((item) => item.word() === "*")) return undefined;
  return {
    connectors: new Set(items.map(readSlug)),
    refusal: reasonAt(
      field,
      `agents.${agent}.connectors`,
      `${agent} is not granted this connector`,
    ),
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
  return { grant: keys.connectors && readGrant(keys.connectors, agent), sets };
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
