import { expect, it } from "vitest";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { lint } from "../../src/policy/lint/lint.ts";

const ruleOf =
  (action) =>
  (match, ...conditions) => ({ match, action, conditions });
const [allow, ask, block] = ["always_run", "require_approval", "block"].map(
  ruleOf,
);
const value = (match, more) => ({ arg: "a", match, ...more });
const amount = (bounds) => ({ arg: "amount", ...bounds });

function codesOf(data) {
  const file = { policy: { default_mode: "risk" }, ...data };
  return lint(parsePolicy(JSON.stringify(file), "p")).map(({ code }) => code);
}

it.each([
  ["shadowed", [ask("a.*"), allow("a.get_*")]],
  ["shadowed", [ask("/^a\\./"), allow("a.b", value("x"))]],
  [
    "shadowed",
    [ask("a.b", amount({ gt: 100 })), ask("a.b", amount({ gte: 500 }))],
  ],
  [
    "shadowed",
    [allow("a.b", value("git *")), block("a.b", value("git push*"))],
  ],
  ["block-below-allow", [allow("a.*"), block("*.delete_*")]],
  ["block-below-allow", [allow("a.*", value("x")), block("a.wipe")]],
  [
    "block-below-allow",
    [allow("a.b", value("git *")), block("a.b", value(["rm *", "git push*"]))],
  ],
  ["block-below-allow", [allow("a.get_*"), block("*", value("x"))]],
  ["block-below-allow", [allow(["a.get_*", "*.list"]), block("a.*")]],
  ["odd-space", [block("a.b", value("git\u00a0push*"))]],
  ["odd-space", [block("a.b\u00a0# never")]],
  ["clamped-ttl", [{ ...ask("a.b"), ttl: "90d" }]],
  ["never-fits", [block("send_email")]],
  ["never-fits", [block("delete_*")]],
  ["never-fits", [block("/^delete$/")]],
  ["never-fits", [ask("a.b", amount({ gt: 5, lte: 5 }))]],
  ["glob-syntax", [block("a.{b,c}")]],
  ["glob-syntax", [block("a.b", value("v[0-9]"))]],
  ["folder-as-regex", [allow("a.b", value("/tmp/"))]],
])("warns of %s in case %#", (code, policies) => {
  expect(codesOf({ policies })).toEqual([code]);
});

it.each([
  [[block("*.delete_*"), allow("a.*")]],
  [[allow("a.get_*"), block("a.delete_*")]],
  [[allow("a.get_*"), block("*")]],
  [[allow(["a.get_*", "a.list_*"], value("x")), block("a.*")]],
  [[allow("a.get_*", value("x")), block("a.*", value("*"))]],
  [[{ ...ask("a.b"), ttl: "5m" }]],
  [[allow("a.b", value("x")), ask("a.b")]],
  [[allow("a.b", value("x")), block("a.b")]],
  [[ask("a.b", amount({ gt: 500 })), ask("a.b", amount({ gte: 500 }))]],
  [[allow("a.b", value("*.{ts,js}", { as: "path" }))]],
  [[block("gmail*"), block("*delete*"), block("/wipe/")]],
])("has nothing to say of sound case %#", (policies) => {
  expect(codesOf({ policies })).toEqual([]);
});

it("looks at connectors, agents and the default", () => {
  expect(
    codesOf({
      policy: {},
      policies: [allow("a.get*")],
      connectors: [{ slug: "a", policies: [block("get_secret"), ask("a.b")] }],
      agents: { ada: { policy_sets: { a: "trusted" } } },
    }),
  ).toEqual(["shadowed", "never-fits", "missing-set"]);
});

it("takes a connector's allow above its block of all for an exception", () => {
  const policies = [allow("get_*"), block("*")];
  expect(codesOf({ connectors: [{ slug: "a", policies }] })).toEqual([]);
});

it("names a clamped ttl's line, and the time that is used", () => {
  const text = "policy: { default_mode: risk }\napprovals:\n  ttl: 1m";
  expect(lint(parsePolicy(text, "p"))).toMatchObject([
    { line: 3, message: expect.stringContaining("1m is taken as 5m") },
  ]);
});
