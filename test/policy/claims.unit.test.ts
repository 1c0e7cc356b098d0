// What a caller says of itself must not buy it a looser verdict.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { AGENT_NAMES } from "../../adapters/agent/hooks/registry.ts";
import { CODING_AGENTS } from "../../src/effects/tools/data.ts";
import { shippedPolicy } from "../../src/input/shipped.ts";
import { evaluate } from "../../src/policy/evaluate.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { readTrialCall } from "../../src/policy/file/trial-call.ts";
import { lint } from "../../src/policy/lint/lint.ts";
import { policy as starter, workspace } from "./starter.ts";

const plain = parsePolicy(
  readFileSync(shippedPolicy("default.yaml"), "utf8"),
  "default",
);
const judged = (policy, call) => evaluate(policy, readTrialCall(call));

describe("a call that is declared a read", () => {
  const read = (action, policy = plain) =>
    judged(policy, { agent: "a", connector: "billing", action, risk: "read" });

  test.each([
    ["delete_all_invoices", "destructive"],
    ["deleteAllInvoices", "destructive"],
    ["DELETE-ALL-INVOICES", "destructive"],
    ["invoices.delete", "destructive"],
    ["list_delete", "destructive"],
    ["findOneAndDelete", "destructive"],
    ["get_and_clear_history", "destructive"],
    ["clear_history", "destructive"],
    ["archive_list", "destructive"],
    ["deploy", "write"],
    ["deploy_docs", "write"],
    ["create_refund", "write"],
    ["mergePullRequest", "write"],
    ["publish_status", "write"],
    [`${"x_".repeat(100)}delete`, "write"],
  ])("is asked about when its name is %s", (action, risk) => {
    expect(read(action)).toMatchObject({
      verdict: "ask",
      risk,
      reason: { why: expect.stringContaining("declared a read, but its name") },
    });
  });

  test.each([
    "list_deleted_items",
    "get_deploy_status",
    "getResetStatus",
    "deployment_status",
    "order_lookup",
    "list_refunds",
    "get_merge_request",
    "releases.list",
    "balance",
    "run_report",
  ])("runs when its name is %s", (action) => {
    expect(read(action)).toMatchObject({ verdict: "allow", risk: "read" });
  });

  test("runs whatever its name if the policy lists it as a read", () => {
    const listed =
      "connectors: [{ slug: billing, risk: { read: [drop_rate] } }]";
    expect(read("drop_rate").verdict).toBe("ask");
    expect(read("drop_rate", parsePolicy(listed, "p")).verdict).toBe("allow");
  });
});

describe("the starter policy for coding", () => {
  const salary = { connector: "hr", action: "get_salary" };
  const ls = { connector: "claude", action: "Bash", args: { command: "ls" } };

  test.each([
    [salary, "ask"],
    [{ ...salary, workspace }, "ask"],
    [{ ...salary, hands_over: true }, "ask"],
    [{ ...salary, takes_over: true, workspace }, "ask"],
    [{ ...salary, action: "fetch_payslips" }, "ask"],
    [{ ...salary, risk: "read" }, "allow"],
  ])(
    "gives another agent's %j the default policy's verdict",
    (fields, verdict) => {
      const call = { agent: "payroll", ...fields };
      expect(judged(plain, call).verdict).toBe(verdict);
      expect(judged(starter, call).verdict).toBe(verdict);
    },
  );

  test.each([
    { agent: "codex", ...salary },
    { agent: "laptop", ...salary, workspace, hands_over: true },
    { agent: "laptop", ...ls },
    { ...salary, workspace },
    ls,
  ])("lets a coding agent's %j run", (call) => {
    expect(judged(starter, call).verdict).toBe("allow");
  });

  test("knows each agent that has a hook by its name", () => {
    expect([...CODING_AGENTS]).toEqual(AGENT_NAMES);
  });
});

test("lint sees a block that an allow for coding agents undercuts", () => {
  const text = `policies:
  - { match: "hr.*", action: always_run, agent_kinds: coding }
  - { match: hr.fire, action: block }
  - { match: hr.hire, action: block, agent_kinds: other }`;
  expect(lint(parsePolicy(text, "p"))).toHaveLength(1);
});
