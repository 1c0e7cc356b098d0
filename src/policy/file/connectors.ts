import { RISKS } from "../../calls/call.ts";
import { quoted } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import type { Connector } from "../policy.ts";
import { readNames } from "./match.ts";
import { readRules, type Setting } from "./rule.ts";
import { reasonAt, sharedKeys } from "./shared-keys.ts";

export function readSlug(field: Field): string {
  if (/^[^\s*,]+$/.test(field.word())) return field.word();
  throw field.wrong(
    "Use one connector's name, with no spaces, commas or stars.",
  );
}

function readRisks(field: Field | undefined): Connector["risks"] {
  const levels = field?.keys(RISKS) ?? {};
  return RISKS.toReversed().flatMap((risk) => {
    const level = levels[risk];
    if (!level) return [];
    const { match, tools } = readNames(level.isList ? level.list() : [level]);
    return [{ risk, match, actions: tools }];
  });
}

function readSets(
  field: Field | undefined,
  slug: string,
  setting: Setting,
): Connector["sets"] {
  const sets: Connector["sets"] = new Map();
  for (const [name, set] of field?.named() ?? []) {
    if (name === "base") {
      throw set.refusal(
        "base means no policy set. Give this one another name.",
      );
    }
    const { policies } = set.keys(["description", "policies"]);
    sets.set(name, readRules(policies, setting, `${slug}.`));
  }
  return sets;
}

export function readConnectors(
  list: Field | undefined,
  setting: Setting,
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
      rules: readRules(keys.policies, setting, `${slug}.`),
      sets: readSets(keys.policy_sets, slug, setting),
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
