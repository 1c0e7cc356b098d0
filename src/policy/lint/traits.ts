// Finds mistakes in conditions on `effect` and `place`, and in the examples under `programs`.
import { examplesOf } from "../../effects/catalogue/entry.ts";
import { effectsOf } from "../../effects/effects.ts";
import { quoted } from "../../input/spelling.ts";
import { overlaps } from "../compare/patterns.ts";
import type { Condition } from "../match/condition.ts";
import { traitsOfParts } from "../match/traits.ts";
import { allRules, type Policy, type Rule, type Warning } from "../policy.ts";

const AREAS = ["workspace", "temp", "notes", "outside"];
const EXAMPLE_WORKSPACE = {
  root: "/home/dev/app",
  home: "/home/dev",
  branch: "feature/login",
};

const meetsUnknown = ({ traits, negate }: Condition) =>
  traits?.key === "effect" && traits.listed.includes("unknown") !== negate;

function allowWarnings({ conditions, callers }: Rule): Warning[] {
  return conditions.flatMap(({ traits, negate, line }) => {
    if (!traits || negate) return [];
    const { key, listed } = traits;
    if (key === "place" && !listed.some((one) => AREAS.includes(one))) {
      const message = `an allow needs all of a path's places listed, and each path is in one of ${AREAS.join(", ")}. Add one of those.`;
      return { line, code: "never-fits", message };
    }
    const isSandboxed = callers.some(
      ({ field, patterns }) =>
        field === "sandboxed" && `${patterns}` === "true",
    );
    if (listed.includes("unlisted") && !isSandboxed) {
      const message =
        "outside a sandbox, an unlisted program could do anything. Add `sandboxed: true` to the rule.";
      return { line, code: "allows-unknown", message };
    }
    if (!listed.includes("unknown") || conditions.length > 1) return [];
    const message =
      "this allows what cannot be read, which could do anything. Remove unknown, and describe your own programs under `programs`.";
    return { line, code: "allows-unknown", message };
  });
}

/** Under allow_all, a rule against `destroy` does not stop `$TOOL x`. */
function unknownRunsWarnings(rule: Rule, guardedTools: string[]): Warning[] {
  const onEffect = rule.conditions.find(
    ({ traits }) => traits?.key === "effect",
  );
  if (!onEffect || rule.match.some((own) => overlaps(guardedTools, own)))
    return [];
  const message =
    "a call whose effect is unknown passes this rule, and then runs under allow_all. Add unknown to the list, or to a rule that asks.";
  return [{ line: onEffect.line, code: "unknown-runs", message }];
}

function exampleWarnings({ effectSettings }: Policy): Warning[] {
  if (!effectSettings.own) return [];
  const { programs, line } = effectSettings.own;
  const around = { ...effectSettings, workspace: EXAMPLE_WORKSPACE };
  const listOf = (words: string[]) =>
    [...new Set(words)]
      .filter((one) => one !== "read")
      .sort()
      .join(", ") || "read";
  const examples = examplesOf(programs.values());
  return [...examples].flatMap(([command, expected]) => {
    const traits = traitsOfParts(effectsOf(command, around));
    const found = listOf(traits.map(({ word }) => word));
    if (found === listOf(expected)) return [];
    const message = `the example ${quoted(command)} comes out as ${found}, not ${listOf(expected)}. Correct the program's entry, or the example.`;
    return { line, code: "wrong-example", message };
  });
}

export function traitWarnings(policy: Policy): Warning[] {
  const rules = allRules(policy);
  const stopping = rules.filter(({ verdict }) => verdict !== "allow");
  const atRisk = policy.defaultMode === "risk" ? [] : stopping;
  const guardedTools = atRisk
    .filter(
      ({ conditions }) =>
        conditions.length === 0 || conditions.some(meetsUnknown),
    )
    .flatMap(({ match }) => match);
  return [
    ...rules
      .filter(({ verdict }) => verdict === "allow")
      .flatMap(allowWarnings),
    ...atRisk.flatMap((rule) => unknownRunsWarnings(rule, guardedTools)),
    ...exampleWarnings(policy),
  ];
}
