import { describe, expect, test } from "vitest";
import { judge } from "../../src/gate/verdict/judge.ts";
import { addCharges, chargesOf } from "../../src/grants/limits.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { lint } from "../../src/policy/lint/lint.ts";
import { HOUR, SECOND } from "../../src/time/duration.ts";

const policyOf = (...policies) =>
  parsePolicy(
    JSON.stringify({ policy: { default_mode: "allow_all" }, policies }),
    "policy.yaml",
  );
const allow = (more?) => ({ match: "shop.pay", action: "always_run", ...more });
const ask = (more?) => ({ ...allow(more), action: "require_approval" });
const block = (more?) => ({ ...allow(more), action: "block" });
const pay = (args = {}, more = {}) => ({
  agent: "a",
  connector: "shop",
  action: "pay",
  args,
  ...more,
});

const ONE = { calls: 1, per: "1h" };
const SUM = { sum: "amount", max: 100, per: "1h" };

/** Judges calls in turn, under any policy, against one set of usage records. */
function spender(usages = new Map()) {
  return (policy, call = pay(), now = 0) => {
    const judged = judge(call, { policy, spending: { usages, now } });
    if (judged.verdict === "allow" && judged.limited) {
      addCharges({ usages, now }, chargesOf(policy, judged.limited, call));
    }
    return judged;
  };
}
function verdicts(rule, ...calls) {
  const [spend, policy] = [spender(), policyOf(allow(rule))];
  return calls.map((args) => spend(policy, pay(args)).verdict).join(" ");
}

describe("a sum", () => {
  test("adds fractions and decimal text exactly", () => {
    const amounts = [0.1, "0.2", 0, 0.000001].map((amount) => ({ amount }));
    expect(verdicts({ limit: { ...SUM, max: 0.3 } }, ...amounts)).toBe(
      "allow allow allow ask",
    );
  });

  test("adds every item of a list", () => {
    const items = [{ cents: 30 }, { cents: 30 }];
    expect(
      verdicts({ limit: { ...SUM, sum: "items.cents" } }, { items }, { items }),
    ).toBe("allow ask");
  });

  test.each([
    undefined,
    null,
    -1,
    "-1",
    "",
    " 5",
    "1,5",
    "1e1",
    "0x1",
    true,
    [1],
    {},
    1e21,
  ])("asks about %j, also where it leaves a condition unsure", (amount) => {
    const conditions = [{ arg: "amount", lt: 1e30 }];
    expect(verdicts({ limit: SUM }, { amount })).toBe("ask");
    expect(verdicts({ limit: SUM, conditions }, { amount })).toBe("ask");
  });
});

describe("by", () => {
  const limit = { ...ONE, by: "to" };

  test.each([
    ["cus_1", " CUS_1\n"],
    ["cus_1", "ｃｕｓ_\u200b1"],
    ["cus_1", ["cus_1"]],
    ["DE89 3704", "de893704"],
    [7, "007.0"],
    ["ida@example.com", "Ida <IDA@example.com>"],
  ])("takes %j and %j for one value", (one, other) => {
    expect(
      verdicts({ limit }, { to: other }, { to: one }, { to: "else" }),
    ).toBe("allow ask allow");
  });

  test.each([
    {},
    { to: " " },
    { to: [] },
    { to: ["a", "b"] },
    { to: { id: 1 } },
    { to: "a@x.test, b@x.test" },
    { to: "a@x.test", BCC: "b@x.test" },
  ])("asks about %j", (args) => expect(verdicts({ limit }, args)).toBe("ask"));

  test("tells secrets apart, which are stored only masked", () => {
    const cards = ["1", "2", "1"].map((card_number) => ({ card_number }));
    expect(verdicts({ limit: { ...ONE, by: "card_number" } }, ...cards)).toBe(
      "allow allow ask",
    );
  });
});

test.each([
  ["nothing", [], "ask", 1],
  ["an allow", [allow()], "ask", 1],
  ["an allow with a limit of its own", [allow({ limit: SUM })], "ask", 1],
  ["an allow and an ask", [allow(), ask({ quorum: 2 })], "ask", 2],
  ["an ask for others", [ask({ quorum: 2, agents: "b" })], "ask", 1],
  ["an allow and a block", [allow(), block()], "block", 1],
])("a call past its limit, with %s below", (_, below, verdict, quorum) => {
  const [spend, policy] = [
    spender(),
    policyOf(allow({ limit: ONE }), ...below),
  ];
  expect(spend(policy).verdict).toBe("allow");
  expect(spend(policy, pay({ amount: 1 }))).toMatchObject({
    verdict,
    terms: { quorum },
  });
});

test.each([
  ["a new rule above", [block({ match: "crm.*" }), allow({ limit: ONE })]],
  [
    "a description, and capitals",
    [allow({ limit: ONE, match: "Shop.Pay", description: "Small" })],
  ],
  ["another window", [allow({ limit: { ...ONE, per: "2h" } })]],
  ["another limit before it", [allow({ limit: [SUM, ONE] })]],
  [
    "a new condition",
    [allow({ limit: ONE, conditions: [{ arg: "amount", lt: 9 }] })],
  ],
])("%s does not refill a limit", (_, edited) => {
  const spend = spender();
  spend(policyOf(allow({ limit: ONE })));
  expect(spend(policyOf(...edited), pay({ amount: 1 })).verdict).toBe("ask");
});

test("two rules for one tool each have their own limit", () => {
  const spend = spender();
  const policy = policyOf(
    allow({ agents: "a", limit: ONE }),
    allow({ agents: "b", limit: ONE }),
  );
  const told = [..."abab"].map(
    (agent) => spend(policy, pay({}, { agent })).verdict,
  );
  expect(told).toEqual(["allow", "allow", "ask", "ask"]);
});

test("a busy usage record stays small, never lets too many run, and is at most a little late", () => {
  const usages = new Map();
  const spend = spender(usages);
  const policy = policyOf(allow({ limit: { calls: 600, per: "1h" } }));
  const ran = [];
  for (let now = 0; now < 2 * HOUR; now += 5 * SECOND) {
    if (spend(policy, pay(), now).verdict === "allow") ran.push(now);
  }
  const gaps = ran.slice(600).map((at, n) => at - ran[n]);
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(HOUR);
  expect(Math.max(...gaps)).toBeLessThanOrEqual(HOUR * (1 + 1 / 32));
  expect([...usages.values()][0].spends.length).toBeLessThanOrEqual(500);
});

test.each([
  [allow({ agents: ["Support-*"] }), { agent: "support-eu" }, "allow"],
  [allow({ agents: ["support"] }), { agent: "sales" }, "block"],
  [allow({ accounts: "test" }), { account: " Test" }, "allow"],
  [allow({ accounts: "test" }), { args: { account: "test" } }, "block"],
])("%j above a block gives %j: %s", (rule, call, verdict) => {
  expect(
    judge(pay({}, call), { policy: policyOf(rule, block()) }).verdict,
  ).toBe(verdict);
});

test("leaving the account out is no way round a block of one", () => {
  const policy = policyOf(block({ accounts: "live" }));
  const told = ["live", "test", undefined].map(
    (account) => judge(pay({}, { account }), { policy }).verdict,
  );
  expect(told).toEqual(["block", "allow", "ask"]);
});

const onAccount = [{ arg: "account", match: "live" }];
test.each([
  [[allow({ conditions: onAccount })], ["reads-arguments"]],
  [[allow({ conditions: onAccount, accounts: "*" })], []],
  [[allow({ limit: { ...ONE, by: "agent" } })], ["reads-arguments"]],
  [[allow({ agents: "a" }), ask()], []],
  [[allow({ agents: "a" }), ask({ agents: ["a", "b"] })], []],
  [[allow({ agents: "a*" }), ask({ agents: "ab" })], ["shadowed"]],
  [[allow({ match: "shop.*", agents: "a" }), block({ agents: "b" })], []],
  [[allow({ limit: ONE }), ask()], []],
  [[allow({ limit: ONE }), allow()], ["shadowed"]],
  [[allow(), allow({ limit: ONE })], ["shadowed"]],
])("lint of %j gives %j", (rules, codes) => {
  expect(lint(policyOf(...rules)).map(({ code }) => code)).toEqual(codes);
});

test.each([
  [ask({ limit: ONE }), "only for a rule that allows"],
  [allow({ limit: null }), "not a limit"],
  [allow({ limit: [] }), "empty list"],
  [allow({ limit: { calls: 1 } }), "has no per"],
  [allow({ limit: { ...ONE, per: 60 } }), "with its unit"],
  [allow({ limit: { ...ONE, ...SUM } }), "either calls, or sum"],
  [allow({ limit: { ...SUM, max: "10,000" } }), "plain number"],
  [allow({ limit: { ...SUM, max: -1 } }), "above zero"],
  [allow({ agents: "a, b" }), "or a list"],
])("%j is refused: %s", (rule, cause) => {
  expect(() => policyOf(rule)).toThrow(cause);
});

describe("money", () => {
  const paying = (...currencies) =>
    currencies.map((currency) => ({ amount: 60, currency }));
  const displaying = (currency, rule) =>
    parsePolicy(
      JSON.stringify({
        policies: [allow(rule)],
        display: [
          { match: "shop.*", values: { amount: { as: "cents", currency } } },
        ],
      }),
      "policy.yaml",
    );

  test("in another currency than the limit's is asked about, and spends none of it", () => {
    const calls = paying("kwd", "gold", { code: "usd" }, " Usd", undefined);
    expect(verdicts({ limit: SUM }, ...calls)).toBe("ask ask ask allow ask");
  });

  test.each([
    { limit: { ...SUM, currency: "eur" } },
    { limit: SUM, conditions: [{ arg: "currency", match: "eur" }] },
  ])("is in the currency that the rule %j states", (rule) => {
    const policy = policyOf(allow(rule), ask());
    const given = paying("usd", "EUR").map(
      (args) => judge(pay(args), { policy }).verdict,
    );
    expect(given).toEqual(["ask", "allow"]);
  });

  test("has a sum for each currency under `by`", () => {
    const limit = { ...SUM, by: "currency" };
    expect(verdicts({ limit }, ...paying("usd", "eur", "eur"))).toBe(
      "allow allow ask",
    );
  });

  test.each([
    { items: [{ amount: 1 }], currencyCode: "KWD" },
    { items: [{ amount: 1 }, { amount: 1, ccy: "kwd" }] },
    { items: [{ amount: 1, currency: "usd" }], source_currency: "kwd" },
    { items: [{ amount: 1 }], payout: { account: { currency: "kwd" } } },
  ])("is found to be foreign in %j", (args) => {
    expect(verdicts({ limit: { ...SUM, sum: "items.amount" } }, args)).toBe(
      "ask",
    );
  });

  test("is not what a sum of things counts", () => {
    const limit = { ...SUM, sum: "quantity" };
    expect(verdicts({ limit }, { quantity: 1, currency: "eur" })).toBe("allow");
  });

  test.each([{ limit: SUM }, { conditions: [{ arg: "amount", lt: 100 }] }])(
    "runs under %j only in the currency that the policy displays",
    (rule) => {
      const policy = displaying("EUR", rule);
      const given = paying("eur", undefined, "usd").map(
        (args) => judge(pay(args), { policy }).verdict,
      );
      expect(given).toEqual(["allow", "allow", "ask"]);
    },
  );

  test("that names no currency is in the displayed one, which need not be the limit's", () => {
    const policy = displaying("KWD", { limit: { ...SUM, currency: "USD" } });
    expect(judge(pay({ amount: 1 }), { policy })).toMatchObject({
      verdict: "ask",
      reason: { why: "amount is in KWD, and its limit is in USD" },
    });
  });
});
