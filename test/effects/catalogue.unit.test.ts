import { expect, test } from "vitest";
import { examplesOf } from "../../src/effects/catalogue/entry.ts";
import { compilePrograms } from "../../src/effects/catalogue/shipped.ts";
import { EFFECTS } from "../../src/effects/effect.ts";
import { BUILT_IN } from "../../src/effects/tools/data.ts";
import { USES } from "../../src/effects/tools/uses.ts";
import { readCatalogue } from "../../src/input/catalogue.ts";
import { effectsIn } from "./judged.ts";

const programs = compilePrograms();
const examples = examplesOf(programs.map(([, entry]) => entry));

test.each([...examples])("%s: %s", (command, effects) => {
  expect(effectsIn(command)).toEqual(effects.toSorted());
});

test("no program is in two files", () => {
  const names = programs.map(([name]) => name);
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

test("the programs lose nothing when the build stores them as JSON", () => {
  expect(JSON.parse(JSON.stringify(programs))).toEqual(programs);
});

test("a word that every object has is no subcommand", () => {
  expect(effectsIn("git constructor; git __proto__")).toEqual(["unknown"]);
});

test("the tools name only effects and uses that exist", () => {
  const tools = [...BUILT_IN.values()].flatMap((one) => [...one.values()]);
  for (const { effect = "read", args = {}, when = {}, ...others } of tools) {
    expect(others).toEqual({});
    expect(EFFECTS).toEqual(
      expect.arrayContaining([effect, ...Object.values(when)]),
    );
    expect(Object.keys(USES)).toEqual(
      expect.arrayContaining(Object.values(args)),
    );
  }
  const verbs = Object.keys(readCatalogue("tools").verbs);
  expect(EFFECTS).toEqual(expect.arrayContaining(verbs));
});
