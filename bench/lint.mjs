// How loading, linting and comparing a policy grow with its rules. Linear work gives a ratio of 4.
import { ok, strictEqual } from "node:assert";
import { comparePolicies } from "../dist/src/changes/policy/compare.js";
import { outlineOfPolicy } from "../dist/src/changes/policy/outline.js";
import { parsePolicy } from "../dist/src/policy/file/load.js";
import { lint } from "../dist/src/policy/lint/lint.js";
import { soloTeam } from "../dist/src/team/team-file.js";
import { figure, inTurn, report, timed } from "./rig/measure.mjs";

const [FEW, MANY] = [1000, 4000];
const ACTIONS = ["always_run", "require_approval", "block"];
/** Spreads 0 to 4,000 over a range, in no order. */
const scattered = (n) => ((n * 7919) % 10_007) * 100;

/** The rule at each place. None clashes with another, so no search ends early. */
const SHAPES = {
  "many tools": (n) => `match: app${n % 50}.do_${n}`,
  "one tool, many values": (n) =>
    `match: crm.update, conditions: [{ arg: id, match: c${n} }]`,
  "one tool, many commands": (n) =>
    `match: shell.run, conditions: [{ arg: command, match: "tool${n} *" }]`,
  "one tool, many bounds": (n) =>
    `match: bank.pay, conditions: [{ arg: amount, gte: ${scattered(n)}, lt: ${scattered(n) + 50} }]`,
  "many agents": (n) => `match: "*", agents: agent${n}`,
  wildcards: (n) => `match: ["app${n}.get_*", "app${n}.*_list"]`,
  "leading wildcards": (n) => `match: "*.verb_${n}"`,
  regexes: (n) =>
    n % 2 ? `match: app${n}.send` : `match: '/^app${n}\\.(get|list)_/'`,
};

function policyText(shape, count) {
  const rules = Array.from(
    { length: count },
    (_, n) => `  - { ${shape(n)}, action: ${ACTIONS[n % 3]} }\n`,
  );
  return `policy: { default_mode: risk }\npolicies:\n${rules.join("")}`;
}

const load = (text) => parsePolicy(text, "policy.yaml");

/** Each gives the work to time, on a policy that nothing has been remembered of. */
const STEPS = {
  load: (text) => () => load(text),
  lint(text) {
    const policy = load(text);
    return () => strictEqual(lint(policy).length, 0);
  },
  // Every rule moves, so every one is traced through the other version.
  compare(text) {
    const [mode, key, ...rules] = text.trimEnd().split("\n");
    const both = [text, [mode, key, ...rules.reverse()].join("\n")].map(load);
    return () =>
      ok(comparePolicies(...both.map(outlineOfPolicy), soloTeam()).length > 0);
  },
};

export async function run() {
  console.log(`  time for ${figure(MANY)} rules over ${figure(FEW)}:`);
  for (const [name, shape] of Object.entries(SHAPES)) {
    const [few, many] = [FEW, MANY].map((count) => policyText(shape, count));
    for (const [step, workOn] of Object.entries(STEPS)) {
      const ms = await inTurn({
        few: () => timed(workOn(few)),
        many: () => timed(workOn(many)),
      });
      report(`${name}: ${step}`, ms.many / ms.few, {
        atMost: 6,
        from: `${figure(ms.many)} and ${figure(ms.few)} ms`,
      });
    }
  }
}
