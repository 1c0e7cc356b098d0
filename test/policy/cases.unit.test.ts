import { describe, expect, it } from "vitest";
import { evaluate } from "../../src/policy/evaluate.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import cases from "../cases/policy.json" with { type: "json" };

describe("the policy cases", () => {
  it.each(cases)("$name", ({ policy, call, expect: expected }) => {
    const load = () => parsePolicy(policy, "policy.yaml");
    if (expected === "refused") {
      expect(load).toThrow(/^policy\.yaml:\d+: /);
      return;
    }
    const { verdict } = evaluate(load(), { agent: "agent", ...call });
    expect(verdict).toBe(expected);
  });
});
