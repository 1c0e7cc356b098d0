import { expect, test } from "vitest";
import { globAround } from "../../src/policy/compare/patterns.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { lint } from "../../src/policy/lint/lint.ts";

const load = (text) => parsePolicy(text, "policy.yaml");
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

test("a policy of over 8 MiB is refused unread, with the fix", () => {
  expect(() => load("[".repeat(8 * 2 ** 20 + 1))).toThrow(
    /^policy\.yaml: the policy is over the limit of 8 MiB\. Join the rules/,
  );
});

test("rules that an alias repeats count towards the limit", () => {
  const text = [
    "x-rule: &rule { match: a, action: block }",
    `policies: [${times(2, () => "*rule")}]`,
    "connectors:",
    `  - { slug: crm, policies: [${times(99_999, () => "*rule")}] }`,
  ].join("\n");
  expect(() => load(text)).toThrow(
    /^policy\.yaml:4: with these the policy is over the limit of 100,000 rules/,
  );
});

test("an alias stands for the last anchor of its name above it", () => {
  const { rules } = load(`policies:
  - { match: &tool a.one, action: block }
  - { match: *tool, action: block }
  - { match: &tool a.two, action: block }
  - { match: *tool, action: block }
`);
  expect(rules.all.flatMap(({ match }) => match)).toEqual([
    "a.one",
    "a.one",
    "a.two",
    "a.two",
  ]);
});

test("of two repeated keys, the earlier in the file is named", () => {
  const text = "agents:\n  a: {}\n  b: {}\n  a: {}\nagents: {}\n";
  expect(() => load(text)).toThrow(/^policy\.yaml:4: .*Merge the two/);
});

test.each([
  ["tools", (n) => `match: app.do_${n}`, "match: app.do_40"],
  ["wildcards", (n) => `match: "*.verb_${n}"`, "match: crm.verb_40"],
  ["regexes", (n) => `match: '/^app${n}\\.g/'`, "match: app40.get"],
  ["agents", (n) => `match: a.b, agents: x${n}`, "match: a.b, agents: x40"],
  [
    "commands",
    (n) => `match: a.b, conditions: [{ arg: command, match: "t${n} *" }]`,
    `match: a.b, conditions: [{ arg: command, match: "t40 push*" }]`,
  ],
  [
    "bounds",
    (n) => `match: a.b, conditions: [{ arg: n, gt: ${100 - n} }]`,
    "match: a.b, conditions: [{ arg: n, gt: 60.5, lt: 70 }]",
  ],
  [
    "negated bounds",
    (n) => `match: a.b, conditions: [{ arg: n, gt: ${n}, negate: true }]`,
    "match: a.b, conditions: [{ arg: n, gt: 39.5, negate: true }]",
  ],
])("among many %s, lint names the first rule that shadows", (_, rule, last) => {
  const rules = [...times(100, rule), last].map(
    (one) => `  - { ${one}, action: require_approval }`,
  );
  const text = ["policy: { default_mode: risk }", "policies:", ...rules];
  expect(lint(load(text.join("\n")))).toEqual([
    { line: 103, code: "shadowed", message: expect.stringMatching(/line 43,/) },
  ]);
});

test.each([
  ["/^crm\\.(get|list)_/", "crm.*_*"],
  ["/colou?r/", "*colo*r*"],
  ["/^get|list/", "*"],
  ["/^get/m", "*get*"],
  ["/\\x61b/", "*"],
])("all that %s fits, %s fits", (regex, glob) => {
  expect(globAround(regex)).toBe(glob);
});
