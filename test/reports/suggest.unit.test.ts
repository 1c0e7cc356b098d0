import { expect, test } from "vitest";
import { judge } from "../../src/gate/verdict/judge.ts";
import { Simulation } from "../../src/gate/verdict/simulation.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { replay } from "../../src/reports/replay.ts";
import { CallsByRule } from "../../src/reports/stats.ts";
import { suggest } from "../../src/reports/suggest/suggest.ts";
import { HOUR } from "../../src/time/duration.ts";

const policyOf = (rules = "") =>
  parsePolicy(
    `policy: { default_mode: risk }\npolicies:\n${rules}`,
    "policy.yaml",
  );

let made = 0;
function row(tool, args, status = "used", more = {}) {
  const [connector, action] = tool.split(".");
  const at = new Date(Date.UTC(2027, 0, 1) + HOUR * made++).toISOString();
  const decision = { status, seconds_to_decide: 5, decided_by: ["lead"] };
  const call = { tool, connector, action, agent: "support", args };
  return {
    at,
    verdict: "ask",
    rule: "default_mode: risk",
    place: "policy.yaml:1",
    ...call,
    ...decision,
    ...more,
  };
}
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

async function* stream(rows) {
  yield* rows;
}
const from = (rows, policy = policyOf(), older = []) =>
  suggest(policy, {
    chosen: () => stream(rows),
    all: () => stream([...older, ...rows]),
    isChosen: (one) => rows.includes(one),
  });
const rulesFrom = async (...given) =>
  (await from(...given)).suggestions.map(({ yaml }) => yaml);
const comments = (count = 10) =>
  many(count, (n) => row("github.comment", { body: n }));

test("a tool that was approved ten times is proposed, with its evidence and its replay", async () => {
  expect(await rulesFrom(comments(9))).toEqual([]);
  expect((await from(comments())).suggestions).toMatchObject([
    {
      kind: "always approved",
      yaml: "- match: github.comment\n  action: always_run\n",
      above_line: null,
      evidence: { approved: 10, denied: 0, people: ["lead"] },
      replay: { loosened: 10, tightened: 0 },
    },
  ]);
});

test.each([
  ["in the period", { body: 1 }, false],
  ["before the period", { body: 1 }, true],
  ["whose arguments were not kept", undefined, false],
])("one denial %s is enough to propose nothing", async (_, args, isOlder) => {
  const denial = [row("github.comment", args, "denied")];
  const rows = [...comments(30), ...(isOlder ? [] : denial)];
  expect(await rulesFrom(rows, policyOf(), isOlder ? denial : [])).toEqual([]);
});

test("amounts get a threshold below any denial, and limits that keep it from going through in parts", async () => {
  const refund = (amount, customer, status?) =>
    row("stripe.refund", { amount, customer }, status);
  const [yaml] = await rulesFrom([
    ...many(12, (n) => refund(3200 + 100 * n, `cus_${n}`)),
    refund(12_900, "cus_1", "denied"),
    refund(20_000, "cus_2"),
  ]);
  expect(yaml).toBe(`- match: stripe.refund
  action: always_run
  conditions:
    - { arg: amount, lte: 4300 }
  limit:
    - { sum: amount, max: 45000, per: 24h }
    - { sum: amount, max: 4300, per: 24h, by: [ customer ] }
`);
});

test("a shell is never proposed whole: only the command that was approved", async () => {
  const shell = (command) => row("agent.shell", { command });
  const [yaml, ...others] = await rulesFrom([
    ...many(10, () => shell("make docs")),
    ...many(10, (n) => shell(`rm ${n}`)),
  ]);
  const verdictOf = (command) =>
    judge(shell(command), { policy: policyOf(yaml) }).verdict;
  expect(others).toEqual([]);
  expect(["make docs", "make docs && rm 1"].map(verdictOf)).toEqual([
    "allow",
    "ask",
  ]);
});

test.each([
  ["a deletion", () => row("github.delete_repo", {})],
  ["a tool named with a star", () => row("github.*", {})],
  ["a command with a star", () => row("agent.shell", { command: "ls *" })],
  ["a masked command", () => row("agent.shell", { command: "login [masked]" })],
  ["an edited call", () => row("github.comment", {}, "used", { edits: [{}] })],
  ["a queued call", () => row("github.comment", {}, "used", { queued: true })],
  [
    "a call that nobody answered",
    () =>
      row("github.comment", {}, "expired", { seconds_to_decide: undefined }),
  ],
])("%s is not proposed, however often it came", async (_, make) => {
  expect(await rulesFrom(many(20, make))).toEqual([]);
});

test("nothing is proposed in place of a quorum, or ahead of a connector's own block", async () => {
  const quorum = policyOf(
    "  - { match: github.*, action: require_approval, quorum: 2 }",
  );
  const own = policyOf(`connectors:
  - slug: github
    policies: [{ match: comment, action: block, conditions: [{ arg: repo, match: vault }] }]`);
  expect(await rulesFrom(comments(), quorum)).toEqual([]);
  expect(await rulesFrom(comments(), own)).toEqual([]);
});

test("what was granted three times is proposed, above the rule that asks", async () => {
  const policy = policyOf(
    "  - { match: gmail.send, action: require_approval, grant: { up_to: 8h, same: [to] } }",
  );
  const mail = (more?) =>
    row("gmail.send", { to: "a@partner.test" }, "used", more);
  const rows = many(3, (n) => [
    mail(),
    mail({ verdict: "allow", grant: `g${n}`, seconds_to_decide: undefined }),
  ]).flat();
  expect((await from(rows, policy)).suggestions).toMatchObject([
    {
      kind: "granted again and again",
      yaml: expect.stringContaining('{ arg: to, match: [ "*@partner.test" ] }'),
      above_line: 3,
      evidence: { grants: 3 },
      replay: { loosened: 3, same: 3 },
    },
  ]);
});

test("what was always denied is proposed as a block, unless someone once approved it", async () => {
  const denials = many(3, () => row("crm.export", {}, "denied"));
  expect(await rulesFrom(denials)).toEqual([
    "- match: crm.export\n  action: block\n",
  ]);
  expect(await rulesFrom(denials, policyOf(), [row("crm.export", {})])).toEqual(
    [],
  );
});

test("rules that no call fit are named", async () => {
  const policy = policyOf(`  - { match: github.coment, action: always_run }
  - { match: github.comment, action: require_approval }`);
  expect((await from(comments(1), policy)).never_fit).toEqual([
    { rule: "github.coment", place: "policy.yaml:3", verdict: "allow" },
  ]);
});

test("stats count each tool apart under the default mode", async () => {
  const byRule = new CallsByRule();
  for (const one of [...comments(), row("github.delete_repo", {})])
    byRule.add(one);
  const stats = byRule.stats();
  expect(
    stats.map(({ tool, asks, rubber_stamp }) => [tool, asks, rubber_stamp]),
  ).toEqual([
    ["github.comment", 10, true],
    ["github.delete_repo", 1, false],
  ]);
});

test("a replay spends limits at the times of the calls", () => {
  const simulation = new Simulation(
    policyOf(
      "  - { match: github.*, action: always_run, limit: { calls: 2, per: 3h } }",
    ),
  );
  expect(comments(4).map((one) => replay(simulation, one).now)).toEqual([
    "allow",
    "allow",
    "ask",
    "allow",
  ]);
});

test("a call that one grant let run does not raise a threshold that rests on approvals", async () => {
  const refund = (amount, more = {}) =>
    row("stripe.refund", { amount }, "used", more);
  const { suggestions } = await from([
    ...many(10, () => refund(500)),
    refund(90000, { grant: "g_1", seconds_to_decide: undefined }),
  ]);
  expect(suggestions).toMatchObject([
    { kind: "always approved", yaml: expect.stringContaining("lte: 500") },
  ]);
});
