import { describe, expect, test } from "vitest";
import { shippedFamilies } from "../../src/effects/catalogue/shipped.ts";
import { marksOf } from "./judged.ts";

const families = shippedFamilies();

const examplesIn = (entries) =>
  [...entries.values()].flatMap((entry) => [
    ...entry.examples,
    ...examplesIn(entry.commands),
  ]);

describe.each(families)("%s", (_, programs) => {
  test.each([...new Map(examplesIn(programs))])("%s: %s", (command, marks) => {
    expect(marksOf(command)).toEqual(marks.toSorted());
  });
});

test("no program is in two families", () => {
  const names = families.flatMap(([, programs]) => [...programs.keys()]);
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});
