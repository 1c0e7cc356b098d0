import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import { bounded, linesOfChanges, worstOf } from "../../src/changes/change.ts";
import { comparePolicies } from "../../src/changes/policy/compare.ts";
import { outlineOfPolicy } from "../../src/changes/policy/outline.ts";
import { evaluate } from "../../src/policy/evaluate.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { parseTeam } from "../../src/team/team-file.ts";

const { team } = parseTeam(
  `people: { lead: {}, cfo: {}, dev: {} }
managers: [lead]
groups: { finance: [lead, cfo], oncall: { slack: S0ONCALL } }`,
  "desk.yaml",
  PLATFORMS,
);

const load = (text) => parsePolicy(text, "policy.yaml");
const stored = (text) =>
  JSON.parse(JSON.stringify(outlineOfPolicy(load(text))));
const compare = (before, after) =>
  comparePolicies(stored(before), outlineOfPolicy(load(after)), team);
const judge = (before, after) =>
  worstOf(compare(before, after).map(({ loosens }) => loosens)) ?? "no";
const lines = (before, after) =>
  linesOfChanges(bounded(compare(before, after)));

const RISK = "policy: { default_mode: risk }\n";
const rules = (...all) =>
  `${RISK}policies:\n${all.map((one) => `  - { ${one} }\n`).join("")}`;
const ruleOf =
  (action) =>
  (more = "", match = "pay.refund") =>
    `match: ${match}, action: ${action}, ${more}`;
const [allow, ask, block] = ["always_run", "require_approval", "block"].map(
  ruleOf,
);
const when = (test) => `conditions: [{ ${test} }]`;
const RM = when("arg: command, match: 'rm *'");
const crm = (keys, rest = "") =>
  `${RISK}connectors: [{ slug: crm, ${keys} }]\n${rest}`;
const SETS = `policy_sets: { open: { policies: [{ ${allow("", "put")} }] } }`;

/** From the tighter to the looser. */
const ONE_RULE = {
  "an allow of a path that looks like a regex": [
    allow(when("arg: p, as: path, match: /etc/hosts")),
    allow(when("arg: p, as: path, match: [/etc/hosts, /etc/passwd]")),
  ],
  "a block that asks": [block(), ask()],
  "an ask that allows": [ask("quorum: 2"), allow()],
  "a higher bound on an allow": [
    allow(when("arg: n, lt: 5")),
    allow(when("arg: n, lte: 5")),
  ],
  "a higher bound on a block": [
    block(when("arg: n, gt: 5")),
    block(when("arg: n, gt: 6")),
  ],
  "an allow that loses a condition": [allow(when("arg: n, lt: 5")), allow()],
  "a block that gains a condition": [block(), block(when("arg: n, gt: 5"))],
  "an allow of more tools": [allow(), allow("", "[pay.refund, pay.void]")],
  "an allow with a wildcard": [allow(), allow("", "pay.*")],
  "an allow of more values": [
    allow(when("arg: x, match: a")),
    allow(when("arg: x, match: [a, b]")),
  ],
  "an allow with fewer exceptions": [
    allow(when("arg: x, match: [a, b], negate: true")),
    allow(when("arg: x, match: a, negate: true")),
  ],
  "an allow of a wider folder": [
    allow(when("arg: p, as: path, match: src/app/**")),
    allow(when("arg: p, as: path, match: src/**")),
  ],
  "an allow of more of a site": [
    allow(when("arg: u, match: 'https://a.test/x/*'")),
    allow(when("arg: u, match: 'https://a.test/*'")),
  ],
  "an allow of more effects": [
    allow(when("effect: read")),
    allow(when("effect: [read, edit]")),
  ],
  "an allow for more agents": [allow("agents: a"), allow("agents: [a, b]")],
  "a block for one account": [block(), block("accounts: live")],
  "a higher limit": [
    allow("limit: { calls: 5, per: 1h }"),
    allow("limit: { calls: 6, per: 1h }"),
  ],
  "a shorter window": [
    allow("limit: { calls: 5, per: 1h }"),
    allow("limit: { calls: 5, per: 1m }"),
  ],
  "a limit for each customer": [
    allow("limit: { calls: 5, per: 1h }"),
    allow("limit: { calls: 5, per: 1h, by: c }"),
  ],
  "no limit": [allow("limit: { calls: 5, per: 1h }"), allow()],
  "a higher bound under a limit": [
    allow(`${when("arg: n, lt: 5")}, limit: { calls: 5, per: 1h }`),
    allow(`${when("arg: n, lt: 9")}, limit: { calls: 5, per: 1h }`),
  ],
  "a smaller quorum": [
    ask("approvers: finance, quorum: 2"),
    ask("approvers: finance"),
  ],
  "one more approver": [ask("approvers: cfo"), ask("approvers: finance")],
  "a chat group": [ask("approvers: cfo"), ask("approvers: [cfo, oncall]")],
  "the usual approvers": [ask("approvers: lead"), ask()],
  "approving one's own": [ask("self_approve: false"), ask()],
  "an escalation": [ask(), ask("escalate: { after: 1h, to: cfo }")],
  "an earlier escalation": [
    ask("escalate: { after: 1h, to: cfo }"),
    ask("escalate: { after: 1m, to: cfo }"),
  ],
  "a longer ttl": [ask("ttl: 1h"), ask()],
  "a grant": [ask(), ask("grant: { up_to: 1h }")],
  "a longer grant": [ask("grant: { up_to: 1h }"), ask("grant: { up_to: 2h }")],
  "a grant of any number": [
    ask("grant: { up_to: 1h, calls: 3 }"),
    ask("grant: { up_to: 1h }"),
  ],
  "a grant for any recipient": [
    ask("grant: { up_to: 1h, same: to }"),
    ask("grant: { up_to: 1h }"),
  ],
};

const WHOLE_FILE = {
  "a new allow": [RISK, rules(allow())],
  "a removed block": [rules(block()), RISK],
  "a removed quorum rule": [
    rules(ask("quorum: 2"), ask("", "pay.*")),
    rules(ask("", "pay.*")),
  ],
  "an allow above a block": [
    rules(block(), allow("", "pay.*")),
    rules(allow("", "pay.*"), block()),
  ],
  "a small quorum above a large": [
    rules(ask("quorum: 2"), ask("", "pay.*")),
    rules(ask("", "pay.*"), ask("quorum: 2")),
  ],
  allow_all: [RISK, "policy: { default_mode: allow_all }"],
  "allow_all where there was no default_mode": [
    "approvals: { ttl: 24h }",
    "policy: { default_mode: allow_all }",
  ],
  "a longer wait": [RISK, `${RISK}approvals: { ttl: 25h }`],
  "longer to collect": [RISK, `${RISK}approvals: { collect_within: 1d }`],
  "a connector turned on": [crm("enabled: false"), RISK],
  "more reads": [crm("risk: { read: get_x }"), crm("risk: { read: get_* }")],
  "more connectors for an agent": [
    `${RISK}agents: { a: { connectors: [crm] } }`,
    RISK,
  ],
  "a policy set": [
    crm(SETS),
    crm(SETS, "agents: { a: { policy_sets: { crm: open } } }"),
  ],
  "a set that was missing": [
    crm("", "agents: { a: { policy_sets: { crm: open } } }"),
    RISK,
  ],
  "fewer protected branches": [`${RISK}protected_branches: [qa]`, RISK],
};

describe.each([
  ...Object.entries(ONE_RULE).map(([name, both]) => [
    name,
    ...both.map((one) => rules(one)),
  ]),
  ...Object.entries(WHOLE_FILE).map(([name, both]) => [name, ...both]),
])("%s", (_, tight, loose) => {
  test("loosens", () => expect(judge(tight, loose)).toBe("yes"));
  test("is recorded when undone, and then loosens nothing", () => {
    expect(compare(loose, tight)).not.toEqual([]);
    expect(judge(loose, tight)).toBe("no");
  });
});

test.each([
  [
    "another regex",
    rules(allow(when("arg: x, match: /^a/"))),
    rules(allow(when("arg: x, match: /^b/"))),
  ],
  ["a removed ask, whose calls may be reads", rules(ask()), RISK],
  [
    "a removed limit, whose calls may be reads",
    rules(allow("limit: { calls: 5, per: 1h }")),
    RISK,
  ],
  [
    "a block in place of a quorum, since it asks about a command that it cannot read",
    rules(ask(`quorum: 2, ${RM}`)),
    rules(block(RM)),
  ],
  [
    "a quorum removed from above a block, which asks about a call that names no account",
    rules(ask("quorum: 2, accounts: live"), block("accounts: live", "pay.*")),
    rules(block("accounts: live", "pay.*")),
  ],
  ["a connector that is no longer sensitive", crm("sensitive: true"), RISK],
  ["a new ask with its own approvers", RISK, rules(ask("approvers: dev"))],
  [
    "a condition on cc, which the one on to had covered",
    rules(allow(when("arg: to, match: '*@a.test'"))),
    rules(allow(when("arg: to, match: '*@a.test' }, { arg: cc, match: '*'"))),
  ],
  [
    "a host that fits a pattern only as text",
    rules(allow(when("arg: u, match: 'https://*.a.test/*'"))),
    rules(allow(when("arg: u, match: 'https://b.test/.a.test/*'"))),
  ],
  [
    "a limit that starts afresh",
    rules(allow("limit: { calls: 5, per: 1h }", "[a.b, a.c]")),
    rules(allow("limit: { calls: 5, per: 1h }", "a.b")),
  ],
  [
    "a display that drops the currency of an allow's bound",
    ...["{ as: money, currency: eur }", "money"].map(
      (format) =>
        `${rules(allow(when("arg: n, lt: 5")))}display: [{ match: pay.*, values: { n: ${format} } }]`,
    ),
  ],
  ["an editable argument", rules(ask()), rules(ask("editable: amount"))],
  ["a program", RISK, `${RISK}programs: { ship: { effect: read } }`],
  ["a wrapper", RISK, `${RISK}wrappers: [with-env]`],
])("%s may loosen", (_, before, after) => {
  expect(judge(before, after)).toBe("maybe");
});

test.each([
  ["a new ask", RISK, rules(ask())],
  [
    "a new ask that needs a manager and more",
    RISK,
    rules(ask("approvers: finance, quorum: 2")),
  ],
  [
    "a wider ask",
    rules(ask(`${when("arg: n, gt: 9")}`)),
    rules(ask(when("arg: n, gt: 5"))),
  ],
  ["a new ask below a block", rules(block()), rules(block(), ask("", "pay.*"))],
  [
    "a new ask above a block of other amounts",
    rules(block(when("arg: n, gt: 9"))),
    rules(ask(when("arg: n, lt: 5")), block(when("arg: n, gt: 9"))),
  ],
  [
    "a new ask above a regex for other tools",
    rules(block("", "/^db\\./")),
    rules(ask(), block("", "/^db\\./")),
  ],
  [
    "a block that another covers, removed",
    rules(block(), block("", "pay.*")),
    rules(block("", "pay.*")),
  ],
  [
    "the order of rules for other tools",
    rules(block("", "a.*"), allow()),
    rules(allow(), block("", "a.*")),
  ],
  ["a description", rules(ask()), rules(ask("description: Why"))],
  ["a headline", RISK, `${RISK}display: [{ match: a.b, headline: Pay }]`],
])("%s is recorded, and loosens nothing", (_, before, after) => {
  expect(compare(before, after)).not.toEqual([]);
  expect(judge(before, after)).toBe("no");
});

test("an ask in place of a limited allow loosens, if a block took the calls past the limit", () => {
  const before = rules(allow("limit: { calls: 5, per: 1h }"), block());
  expect(judge(before, rules(ask(), block()))).toBe("yes");
});

test("a block below an ask still took the calls that the ask was unsure of", () => {
  const large = when("arg: n, gt: 5");
  expect(judge(rules(ask(large), block(large)), rules(ask(large)))).toBe("yes");
});

test("comments, layout, line ends and other spellings change nothing", () => {
  const before = rules(
    allow(
      "limit: { sum: n, max: 50, per: 24h }, conditions: [{ arg: n, lt: 5 }, { arg: c, match: [a, b] }]",
    ),
  );
  const after = [
    "# Refunds",
    "policies:",
    "  - action: ALWAYS_RUN",
    "    match: ['pay.refund']",
    "    conditions:",
    "      - { arg: c, match: [b, a] }",
    "      - { arg: n, lt: 5.0 }",
    "    limit: [{ per: 1 day, max: 50.00, sum: n }]",
    "approvals: { ttl: 1d }",
    RISK,
  ].join("\r\n");
  expect(lines(before, after)).toEqual(["no rule or setting changed"]);
});

test("each line names the rule, and the values before and after", () => {
  const refunds = (bound, max) =>
    allow(
      `${when(`arg: amount, lt: ${bound}`)}, limit: { sum: amount, max: ${max}, per: 1h }`,
    );
  const before = rules(
    refunds(50, 5000),
    block("", "db.drop"),
    ask("approvers: finance, quorum: 2", "a.b"),
  );
  const after = rules(
    refunds(20, 5000000),
    ask("approvers: finance", "a.b"),
    ask("ttl: 1h", "c.d"),
  );
  expect(lines(before, after)).toEqual([
    "Loosens: always_run for pay.refund if amount < 20 (line 3): limit: 5000 in amount per 1h → 5000000 in amount per 1h",
    "Loosens: require_approval for a.b (line 4): quorum: 2 → 1",
    "Loosens: removed block for db.drop (was line 4)",
    "always_run for pay.refund if amount < 20 (line 3): the bound on amount: amount < 50 → amount < 20",
    "added require_approval for c.d (line 5); ttl: 1h",
  ]);
});

test("a secret in a policy is kept nowhere, and a change of it is still seen", () => {
  const policy = (tail) =>
    rules(
      allow(
        `description: "password=made-up-${tail}", conditions: [{ arg: api_key, match: Xk29fmQ7pLw${tail} }, { arg: command, match: "curl -u me:Zq81vn${tail} *" }]`,
      ),
    );
  const [before, after] = [policy("4411"), policy("5522")];
  const kept = JSON.stringify([stored(before), lines(before, after)]);
  expect(kept).not.toMatch(/4411|5522/);
  expect(judge(before, after)).toBe("maybe");
});

test("a regex with a secret in it is compared without being compiled", () => {
  const policy = (more) =>
    rules(allow(when(`arg: x, match: ['/(a|password=Zq81vn4411)/', ${more}]`)));
  expect(lines(policy("a"), policy("a, b"))).toEqual([
    expect.stringMatching(/^Loosens: (?!.*4411).*match for x: added b$/),
  ]);
});

test("among many changes, the one that loosens comes first and the rest are counted", () => {
  const blocks = Array.from({ length: 400 }, (_, n) =>
    block(when(`arg: id, match: c${n}`)),
  );
  const shown = lines(RISK, rules(...blocks, allow("", "db.drop")));
  expect(shown).toHaveLength(52);
  expect(shown[0]).toMatch(/^Loosens: added always_run for db\.drop/);
  expect(shown.at(-1)).toBe("and 350 more, of which none loosens");
  expect(lines(rules(...blocks), RISK).at(-1)).toBe(
    "and 200 more, of which 200 loosen",
  );
});

test("no edit that gives some call a looser verdict or quorum passes for harmless", () => {
  const pick = fc.constantFrom;
  const rule = fc
    .tuple(
      pick(
        allow,
        ask,
        (more, match) => ask(`quorum: 2, ${more}`, match),
        (more, match) => allow(`limit: { calls: 1, per: 1h }, ${more}`, match),
        block,
      ),
      pick("a.x", "a.y", "a.*", "'*.x'", "[a.x, b.x]", "/^b/"),
      pick(
        "",
        "",
        "agents: p",
        ...[
          "arg: n, gt: 1",
          "arg: n, gt: 3",
          "arg: n, lt: 3",
          "arg: s, match: u",
          "arg: s, match: [u, v]",
          "arg: s, match: u, negate: true",
        ].map(when),
      ),
    )
    .map(([make, match, more]) => make(more, match));
  const calls = ["a.x", "a.y", "b.x"].flatMap((tool) => {
    const [connector, action] = tool.split(".");
    // Conditions are unsure of a list whose items differ.
    return [0, 2, 4, [0, 4]].flatMap((n) =>
      ["u", "v", "w", ["u", "w"]].flatMap((s) =>
        ["p", "q"].map((agent) => ({
          agent,
          connector,
          action,
          args: { n, s },
        })),
      ),
    );
  });
  const leewayOf = ({ verdict, terms }) =>
    ({ block: 0, ask: 3 - terms.quorum, allow: 3 })[verdict];
  const edit = fc.tuple(
    fc.nat(4),
    fc.nat(1),
    fc.array(rule, { maxLength: 1 }),
    fc.boolean(),
  );
  const property = fc.property(
    fc.array(rule, { minLength: 1, maxLength: 5 }),
    fc.array(edit, { minLength: 1, maxLength: 2 }),
    pick("risk", "allow_all"),
    (first, edits, mode) => {
      const second = [...first];
      for (const [at, cut, added, moves] of edits) {
        const removed = second.splice(at, cut, ...added);
        if (moves) second.unshift(...removed);
      }
      const texts = [first, second].map((one) =>
        rules(...one).replace("risk", mode),
      );
      if (judge(...texts) !== "no") return;
      const [before, after] = texts.map(load);
      for (const excess of [undefined, "the limit is reached"]) {
        const leewayIn = (policy, call) =>
          leewayOf(evaluate(policy, call, { excessOf: () => excess }));
        const looser = calls.filter(
          (call) => leewayIn(after, call) > leewayIn(before, call),
        );
        expect(looser).toEqual([]);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("an edit that is too large to compare rule by rule may loosen", () => {
  const asks = Array.from({ length: 600 }, (_, n) =>
    ask(when(`arg: id, match: c${n}`)),
  );
  expect(judge(RISK, rules(...asks.slice(0, 100)))).toBe("no");
  expect(judge(RISK, rules(...asks))).toBe("maybe");
});

test("the outline in a released ledger differs in nothing from this release's", () => {
  const read = (name) =>
    readFileSync(`test/fixtures/ledger-v2/${name}`, "utf8");
  const [, json] = /config-outlines\tpolicy\t(.*)/.exec(read("redis.tsv"));
  const outline = outlineOfPolicy(load(read("policy.yaml")));
  expect(comparePolicies(JSON.parse(json), outline, team)).toEqual([]);
});

test("a limit's new currency loosens, since other calls now run", () => {
  const limited = (more) =>
    rules(allow(`limit: { sum: amount, max: 5, per: 1h${more} }`));
  expect(judge(limited(""), limited(", currency: KWD"))).toBe("yes");
  expect(compare(limited(""), limited(", currency: usd"))).toEqual([]);
});
