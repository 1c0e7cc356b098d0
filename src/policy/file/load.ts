import type { Risk } from "../../calls/call.ts";
import { misplacedSpaceLine, ODD_SPACE } from "../../input/odd-spaces.ts";
import type { Field } from "../../input/yaml-field.ts";
import { parseYaml } from "../../input/yaml-file.ts";
import { Refusal } from "../../refusal.ts";
import { sha256 } from "../../text/hash.ts";
import type { Policy, Warning } from "../policy.ts";
import type { Terms, Verdict } from "../verdict.ts";
import { readAgents, readConnectors } from "./connectors.ts";
import { readDisplays } from "./display.ts";
import { EFFECT_SETTING_KEYS, readEffectSettings } from "./effect-settings.ts";
import { readRules } from "./rule.ts";
import { sharedKeys } from "./shared-keys.ts";
import { readDefaultTerms } from "./terms.ts";

const MAX_MIB = 8;
const MAX_RULES = 100_000;
const HOW_TO_SHRINK =
  "Join the rules that differ only in a name or a value into one with a list or a *, or give each team a desk of its own.";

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

/** An alias can repeat a list of rules, so a small file may still hold too many. */
function ruleCounter(): (list: Field, count: number) => void {
  let total = 0;
  return (list, count) => {
    total += count;
    if (total <= MAX_RULES) return;
    throw list.refusal(
      `with these the policy is over the limit of ${MAX_RULES.toLocaleString("en")} rules. ${HOW_TO_SHRINK}`,
    );
  };
}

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
  const warnings = spaceWarnings(text);
  const terms = readDefaultTerms(keys.approvals, warnings);
  const mode = keys.policy?.keys(["default_mode"]).default_mode;
  const effectSettings = readEffectSettings(keys);
  const displays = readDisplays(keys.display);
  const fileWide = { terms, effectSettings, displays, warnings };
  const context = { ...fileWide, countRules: ruleCounter() };
  const rules = readRules(keys.policies, context);
  const connectors = readConnectors(keys.connectors, context);
  return {
    file,
    hash: sha256(text),
    ...readDefaults(mode, file, terms),
    ...fileWide,
    rules,
    connectors,
    agents: readAgents(keys.agents, connectors),
  };
}
