import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { shellLine } from "../../../adapters/agent/shell-words.ts";

test("a shell splits the line back into the same words", () => {
  const unit = fc.constantFrom(..."a= '\"\\$`*?~#&|;<>(){}!\n\té");
  const words = fc.sample(fc.string({ unit }), { seed: 1, numRuns: 500 });
  const line = shellLine(["printf", "%s\\0", ...words]);
  const printed = execFileSync("sh", ["-c", line], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});

test("plain words stay bare, but a program's name never reads as an assignment", () => {
  expect(shellLine(["git", "push", "--repo=a/b"])).toBe("git push --repo=a/b");
  expect(shellLine(["A=1", "ls"])).toBe("'A=1' ls");
});
