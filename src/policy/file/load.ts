import { misplacedSpaceLine, ODD_SPACE } from "../../input/odd-spaces.ts";
import { parseYaml } from "../../input/yaml-file.ts";
import { Refusal } from "../../refusal.ts";
import { sha256 } from "../../text/hash.ts";
import type { Policy, Warning } from "../policy.ts";
import { readAlways } from "./always.ts";
import { readAgents, readConnectors } from "./connectors.ts";
import { readDisplays } from "./display.ts";
import { EFFECT_SETTING_KEYS, readEffectSettings } from "./effect-settings.ts";
import { HOW_TO_SHRINK, readRules } from "./rule.ts";
import { readSandbox } from "./sandbox.ts";
import { sharedKeys } from "./shared-keys.ts";
import { readDefaultTerms } from "./terms.ts";

const MAX_MIB = 8;

function spaceWarnings(text: string): Warning[] {
  const line = misplacedSpaceLine(text);
  if (!line) return [];
  return [{ line, code: "odd-space", message: `this line ${ODD_SPACE}` }];
}

/** This does not check the names of people and channels, which need the team file: see `checkNames`. */
export function parsePolicy(text: string, file: string): Policy {
  if (Buffer.byteLength(text) > MAX_MIB * 2 ** 20) {
    const message = `${file}: the policy is over the limit of ${MAX_MIB} MiB. ${HOW_TO_SHRINK}`;
    throw new Refusal("invalid", message);
  }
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
    "always",
    "approvals",
    "connectors",
    "agents",
    "display",
    "sandbox",
    "imports",
    ...EFFECT_SETTING_KEYS,
  ]);
  if (keys.imports) {
    throw keys.imports.refusal(
      "imports are not followed, so their rules would be lost. Copy them into this file.",
    );
  }
  const warnings = spaceWarnings(text);
  const terms = readDefaultTerms(keys.approvals, warnings);
  const mode = keys.policy?.keys(["default_mode"]).default_mode;
  const effectSettings = readEffectSettings(keys);
  const displays = readDisplays(keys.display);
  const fileWide = { terms, effectSettings, displays, warnings };
  const context = { ...fileWide, rulesRead: 0 };
  const rules = readRules(keys.policies, context);
  const connectors = readConnectors(keys.connectors, context);
  return {
    file,
    text,
    hash: sha256(text),
    defaultMode: mode?.choice(["risk", "allow_all"]) ?? "risk",
    defaultModeLine: mode?.line,
    ...fileWide,
    sandbox: readSandbox(keys.sandbox),
    rules,
    always: readAlways(keys.always),
    connectors,
    agents: readAgents(keys.agents, connectors),
  };
}
