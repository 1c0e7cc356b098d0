// How long it takes to load, lint and compare a policy of 1,000 rules.
import { ok, strictEqual } from "node:assert";
import { comparePolicies } from "../dist/src/changes/policy/compare.js";
import { outlineOfPolicy } from "../dist/src/changes/policy/outline.js";
import { parsePolicy } from "../dist/src/policy/file/load.js";
import { lint } from "../dist/src/policy/lint/lint.js";
import { soloTeam } from "../dist/src/team/team-file.js";
import { report, timed } from "./rig/measure.mjs";

const RULES = 1000;
const ACTIONS = ["always_run", "require_approval", "block"];

/** Each gives the rule at an index. No rule clashes with another, so no search ends early. */
const SHAPES = {
  "many tools": (n) => `match: app${n % 50}.do_${n}`,
  "one tool, many commands": (n) =>
    `match: shell.run, conditions: [{ arg: command, match: "tool${n} *" }]`,
  "one tool, many bounds": (n) =>
    `match: bank.pay, conditions: [{ arg: amount, gte: ${n}, lt: ${n + 1} }]`,
  wildcards: (n) => `match: ["app${n}.get_*", "app${n}.*_list"]`,
  regexes: (n) =>
    n % 2 ? `match: app${n}.send` : `match: '/^app${n}\\.(get|list)_/'`,
};

const load = (rules) => parsePolicy(`policies:\n${rules.join("")}`, "p.yaml");

export async function run() {
  for (const [name, shape] of Object.entries(SHAPES)) {
    const rules = Array.from(
      { length: RULES },
      (_, n) => `  - { ${shape(n)}, action: ${ACTIONS[n % 3]} }\n`,
    );
    const policies = [load(rules), load(rules.toReversed())];
    const steps = {
      load: () => load(rules),
      lint: () => strictEqual(lint(policies[0]).length, 0),
      compare: () =>
        ok(comparePolicies(...policies.map(outlineOfPolicy), soloTeam())[0]),
    };
    for (const [step, work] of Object.entries(steps)) {
      report(`${name}: ms to ${step}`, await timed(work));
    }
  }
}
