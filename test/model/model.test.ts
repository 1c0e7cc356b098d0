import { beforeAll, expect, test } from "vitest";
import { describeFound, search } from "./search.ts";

const SEED = 1;

let run: Awaited<ReturnType<typeof search>>;
beforeAll(async () => {
  run = await search({ seed: SEED, steps: 10_000 });
}, 600_000);

test("in any order of calls, presses, pauses, edits and time, every yes has a ground and the record agrees", () => {
  const found = run.violations.map((one) => describeFound(one, SEED));
  expect(found.join("\n\n")).toBe("");
});
