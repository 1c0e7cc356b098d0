// The ledger stores these hashes. If one changes, an upgrade refills every limit or ends every grant.
import { expect, test } from "vitest";
import { judge } from "../../src/gate/verdict/judge.ts";
import { chargesOf } from "../../src/grants/limits.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";

const policy = parsePolicy(
  `
policies:
  - match: shop.pay
    agents: [coder]
    conditions:
      - { arg: amount, lt: 500 }
      - { arg: to, match: "*@example.com" }
    action: always_run
    limit: { sum: amount, max: 1000, per: 1h, by: [to] }
  - match: mail.send
    conditions: [{ arg: to, match: "*@example.com", negate: true }]
    action: require_approval
    grant: { up_to: 8h, same: [to] }
  - match: shell.run
    conditions: [{ arg: command, effect: [share] }]
    action: require_approval
    grant: { up_to: 8h }
  - { match: shell.run, action: always_run }
`,
  "policy.yaml",
);

function callOf(connector, action, args) {
  const workspace = { root: "/home/dev/app", branch: "topic" };
  return { agent: "coder", connector, action, args, workspace };
}

test("a limit finds the usage that an earlier release stored", () => {
  const call = callOf("shop", "pay", { amount: 5, to: "a@example.com" });
  const { limited } = judge(call, { policy });
  expect(chargesOf(policy, limited, call)).toMatchObject([
    {
      tally: "165db3711dc744be7c4395422f33a837",
      meter: "400e23a39e09b9e1",
      rule: "59fc49d0",
    },
  ]);
});

test("a grant that an earlier release stored covers the same calls", () => {
  const mail = callOf("mail", "send", { to: "a@example.org" });
  expect(judge(mail, { policy }).offer).toMatchObject({
    rule: "4293caf530de172802f3a2db4fc8c518",
    kind: "027405246cedf6901d7e2d34a0147dfdbbea7b2a72f33c77152aeb7c0f2ea684",
  });
  const push = callOf("shell", "run", { command: "git push origin topic" });
  expect(judge(push, { policy }).offer).toMatchObject({
    rule: "e25bfdc013cbaf7902fdc6a1bc59f579",
    kind: "3daef53f9f9f997f00b8f79c7fa23134c7ffa3bf7510a5a58237adf4bd68e775",
    commands: [
      {
        name: "git push",
        effects: ["share"],
        target: { remote: "origin", branch: "any feature branch" },
      },
    ],
  });
});
