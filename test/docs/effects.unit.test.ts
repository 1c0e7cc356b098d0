import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { EFFECTS } from "../../src/effects/effect.ts";
import { effectsOf } from "../../src/effects/effects.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { lint } from "../../src/policy/lint/lint.ts";
import { traitsOfParts } from "../../src/policy/match/traits.ts";
import { workspace } from "../policy/starter.ts";

const page = readFileSync("docs/effects.md", "utf8");

it.each([...EFFECTS, "gate"])(
  "the manual's examples of %s are so",
  (effect) => {
    const row = page
      .split("\n")
      .find((one) => one.startsWith(`| \`${effect}\``));
    const examples = row.split(" | ")[2].replaceAll("\\|", "|").match(/`.+?`/g);
    const wrong = examples.filter((quoted) => {
      const parts = effectsOf(quoted.slice(1, -1), { workspace });
      return !traitsOfParts(parts).some(({ word }) => word === effect);
    });
    expect(wrong).toEqual([]);
  },
);

it("the manual's own programs load, and their example holds", () => {
  const [, keys] = /^```yaml\n(protected_branches.*?)^```/ms.exec(page);
  const policy = parsePolicy(`policy: { default_mode: risk }\n${keys}`, "page");
  expect(lint(policy)).toEqual([]);
});
