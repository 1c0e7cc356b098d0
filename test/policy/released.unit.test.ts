// Users have copies of the policies that were released, whatever ships now. Never edit the fixtures.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/policy/evaluate.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { parseTests } from "../../src/policy/file/test-file.ts";

const read = (name) =>
  readFileSync(`test/fixtures/released-policies/${name}`, "utf8");

describe.each([
  ["default.yaml", "default.test.yaml"],
  ["support.yaml", "support.test.yaml"],
  ["claude-code.yaml", "claude-code.test.yaml"],
  ["claude-code.yaml", "coding-day.test.yaml"],
])("the released %s keeps the verdicts of %s", (file, tests) => {
  const policy = parsePolicy(read(file), file);

  test.each(parseTests(read(tests), tests))("line $line: $expect", (one) => {
    expect(evaluate(policy, one.call).verdict).toBe(one.expect);
  });
});
