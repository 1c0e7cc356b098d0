import type { Risk } from "../../calls/call.ts";
import { misplacedSpaceLine } from "../../input/odd-spaces.ts";
import type { Field } from "../../input/yaml-field.ts";
import { parseYaml } from "../../input/yaml-file.ts";
import { sha256 } from "../../text/hash.ts";
import type { Policy } from "../policy.ts";
import type { Terms, Verdict } from "../verdict.ts";
import { readAgents } from "./agents.ts";
import { readConnectors } from "./connectors.ts";
import { readDisplays } from "./display.ts";
import { EFFECT_SETTING_KEYS, readEffectSettings } from "./effect-settings.ts";
import { readRules } from "./rule.ts";
import { sharedKeys } from "./shared-keys.ts";
import { checkSize, ruleCounter } from "./size.ts";
import { clampOf, readDefaultTerms } from "./terms.ts";

const BY_RISK = {
  read: "reads run without asking",
  write: "writes need approval",
  destructive: "destructive calls need approval",
};

function readDefaults(
  mode: Field | undefined,
  file: string,
  terms: Terms,
): Pick<Policy, "defaultMode" | "defaults"> {
  const defaultMode = mode?.choice(["risk", "allow_all"]) ?? "risk";
  const byRisk = defaultMode === "risk";
  const verdictFor = (risk: Risk): Verdict => ({
    verdict: byRisk && risk !== "read" ? "ask" : "allow",
    risk,
    reason: {
      file,
      ...(mode && { line: mode.line }),
      rule: `default_mode: ${defaultMode}`,
      why: byRisk ? BY_RISK[risk] : "a call that no rule fits runs",
      tested: [],
    },
    terms,
  });
  const defaults = {
    read: verdictFor("read"),
    write: verdictFor("write"),
    destructive: verdictFor("destructive"),
  };
  return { defaultMode, defaults };
}

/** The names of people and channels in it are checked apart, by `nameFaults`. */
export function parsePolicy(text: string, file: string): Policy {
  checkSize(text, file);
  const top = parseYaml(text, file);
  const sections = [...top.entries().values()];
  if (sections.every((section) => section.isEmpty)) {
    throw top.refusal(
      "the policy is empty. Start it with `policy: { default_mode: risk }`.",
    );
  }
  const keys = sharedKeys(top, [
    "policy",
    "policies",
    "approvals",
    "connectors",
    "agents",
    "display",
    "imports",
    ...EFFECT_SETTING_KEYS,
  ]);
  if (keys.imports) {
    throw keys.imports.refusal(
      "imports are not followed, so their rules would be lost. Copy them into this file.",
    );
  }
  const terms = readDefaultTerms(keys.approvals);
  const mode = keys.policy?.keys(["default_mode"]).default_mode;
  const effectSettings = readEffectSettings(keys);
  const displays = readDisplays(keys.display);
  const setting = { terms, effectSettings, displays, count: ruleCounter() };
  const rules = readRules(keys.policies, setting);
  const connectors = readConnectors(keys.connectors, setting);
  return {
    file,
    hash: sha256(text),
    misplacedSpaceLine: misplacedSpaceLine(text),
    ...readDefaults(mode, file, terms),
    terms,
    clamped: clampOf(keys.approvals?.entries().get("ttl")),
    effectSettings,
    rules,
    connectors,
    displays,
    agents: readAgents(keys.agents, connectors),
  };
}
