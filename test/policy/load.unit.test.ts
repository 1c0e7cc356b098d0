import { describe, expect, it } from "vitest";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import { evaluate } from "../../src/policy/evaluate.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { checkNames } from "../../src/policy/file/team-names.ts";
import { parseTeam } from "../../src/team/team-file.ts";
import { DAY, MINUTE } from "../../src/time/duration.ts";
import { judgeBy } from "./rules.ts";

const load = (text) => parsePolicy(text, "p.yaml");
const rule = (more) =>
  `policies:\n  - match: a.b\n    action: require_approval\n    ${more}\n`;
const condition = (match) =>
  rule(`conditions:\n      - arg: to\n        match: ${match}`);

describe("a policy with a fault", () => {
  it.each([
    [condition("*@example.com"), /^p.yaml:6: .*alias.*quotes/],
    [condition("#general"), /^p.yaml:6: .*quotes/],
    [condition("!important"), /^p.yaml:6: .*quotes/],
    [condition("/etc/passwd"), /^p.yaml:6: .*as: path/],
    [condition("/(a)\\1/"), /^p.yaml:6: .*back-reference.*negate/],
    [rule("conditions:"), /^p.yaml:4: conditions has nothing/],
    [rule("aprovers: [lead]"), /^p.yaml:4: .*Did you mean approvers/],
    [rule("approvers: []"), /^p.yaml:4: approvers is an empty list/],
    [rule("quorum: 1.5"), /^p.yaml:4: .*whole number/],
    [rule("ttl: 30"), /^p.yaml:4: .*90m, 4h or 2d/],
    [rule("action: always_run"), /^p.yaml:4: .*Merge the two/],
    [
      rule("conditions: [{ arg: n, gt: '5,000' }]"),
      /^p.yaml:4: .*plain number/,
    ],
    [
      "polices: [{ match: a.b, action: block }]",
      /^p.yaml:1: .*Did you mean policies/,
    ],
    ["policy:\ndefault_mode: risk", /^p.yaml:2: .*Put it under policy/],
    ["policy:\n\tdefault_mode: risk", /^p.yaml:2: .*Indent with spaces/],
    [
      "policy: { default_mode: risk }\n---\npolicies: []",
      /^p.yaml:2: a second/,
    ],
    ["```yaml\npolicy: { default_mode: risk }\n```", /^p.yaml:1: .*fence/],
    ["policy:\u00a0{ default_mode: risk }", /^p.yaml:1: .*no-break space/],
    ["policy:{default_mode: risk}", /^p.yaml:1: .*space after its colon/],
    ["# nothing yet\n", /^p.yaml:1: the policy is empty/],
  ])("is refused with its line and fix: %#", (text, message) => {
    expect(() => load(text)).toThrow(message);
  });

  it.each([
    ["approvers: [finanse]", /Did you mean finance/],
    ["channel: money", /no channel "money"/],
    ["approvers: [finance, lead]\n    quorum: 3", /quorum of 3 cannot be met/],
    ["escalate: { after: 5m, to: [nobody] }", /"nobody"/],
  ])("is refused against the team for %j", (more, message) => {
    const { team } = parseTeam(
      "people: { lead: {}, cfo: {} }\nmanagers: [lead]\ngroups: { finance: [lead, cfo] }",
      "desk.yaml",
      PLATFORMS,
    );
    expect(() => checkNames(load(rule(more)), team)).toThrow(message);
  });
});

describe("a policy", () => {
  const call = { agent: "a", connector: "a", action: "b", args: {} };

  it("reads words in any case, with CRLF and blank lines", () => {
    const policy = load(
      "policy:\r\n  default_mode: ' Risk'\r\n\r\npolicies:\r\n- { match: ' A.B ', action: BLOCK }\r\n",
    );
    expect(evaluate(policy, call)).toMatchObject({
      verdict: "block",
      reason: { file: "p.yaml", line: 5 },
    });
  });

  it("asks about writes and runs reads when it has no default_mode", () => {
    const policy = load("approvals: { ttl: 1h }");
    expect(evaluate(policy, call)).toMatchObject({
      verdict: "ask",
      reason: { rule: "default_mode: risk" },
    });
    expect(evaluate(policy, { ...call, risk: "read" }).verdict).toBe("allow");
  });

  it.each([
    ["1m", 5 * MINUTE],
    ["90d", 30 * DAY],
  ])("clamps a ttl of %s", (ttl, expected) => {
    expect(load(`approvals: { ttl: ${ttl} }`).terms.ttl).toBe(expected);
  });

  it.each([
    ["accounts: live", {}],
    ["conditions: [{ arg: command, match: 'rm *' }]", { command: "$TOOL x" }],
  ])(
    "leaves a call that a block with %s cannot read to the next ask's approvers",
    (scope, args) => {
      const policy = parsePolicy(
        `policies:
  - { match: a.b, action: block, ${scope} }
  - { match: a.b, action: require_approval, approvers: finance, self_approve: false }`,
        "p.yaml",
      );
      expect(evaluate(policy, { ...call, args })).toMatchObject({
        verdict: "ask",
        reason: { line: 2 },
        terms: { approvers: ["finance"], selfApprove: false },
      });
    },
  );

  it("lets a larger quorum take over from an ask that is only unsure", () => {
    const policy = load(
      `${rule("conditions: [{ arg: n, lt: 100 }]")}  - { match: a.b, action: require_approval, quorum: 2 }`,
    );
    const quorumFor = (n) =>
      evaluate(policy, { ...call, args: { n } }).terms.quorum;
    expect([quorumFor(5), quorumFor("5,000")]).toEqual([1, 2]);
  });

  it("does not let a later allow take over from it", () => {
    const judge = judgeBy({
      policies: [
        {
          match: "*",
          action: "require_approval",
          conditions: [{ arg: "n", gt: 9 }],
        },
        { match: "*", action: "always_run" },
      ],
    });
    expect([judge({ n: 5 }), judge({})]).toEqual(["allow", "ask"]);
  });
});
