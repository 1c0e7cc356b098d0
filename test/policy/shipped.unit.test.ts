import { describe, expect, it } from "vitest";
import { verdictOfTest } from "../../src/gate/verdict/simulation.ts";
import { shippedPolicy } from "../../src/input/shipped.ts";
import { readTextFile } from "../../src/input/text-file.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { parseTests } from "../../src/policy/file/test-file.ts";
import { lint } from "../../src/policy/lint/lint.ts";

const read = (name) => readTextFile(shippedPolicy(name));
const load = (name) => parsePolicy(read(`${name}.yaml`), name);

describe.each(["default", "support", "claude-code"])("policies/%s", (name) => {
  const policy = load(name);

  it("passes lint", () => {
    expect(lint(policy)).toEqual([]);
  });

  it.each(parseTests(read(`${name}.test.yaml`), name))("$name", (test) => {
    expect(verdictOfTest(policy, test).verdict).toBe(test.expect);
  });
});
