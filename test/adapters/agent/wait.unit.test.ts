import { expect, test } from "vitest";
import { parseWait } from "../../../adapters/agent/client/wait.ts";

test.each([
  ["0", 0],
  ["540", 540_000],
  ["0.5", 500],
  [" 90m", 5_400_000],
  ["8H", 28_800_000],
  [2, 2000],
])("a wait of %j is %i ms", (wait, ms) => {
  expect(parseWait(wait)).toBe(ms);
});

test.each(["", "-1", "soon", "1.2.3", "8 lunches", -1, Number.NaN])(
  "a wait of %j is refused",
  (wait) => {
    expect(() => parseWait(wait)).toThrow("Give seconds");
  },
);
