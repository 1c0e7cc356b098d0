import { expect, test } from "vitest";
import { whyOf } from "../../src/cards/desk/row.ts";
import { deskOf, findCalls } from "../../src/operations/desk/read.ts";
import { DAY, HOUR } from "../../src/time/duration.ts";
import { inSlack, POLICY, TEAM, useDesks } from "../support/desk.ts";

const newDesk = useDesks();

const policy = `${POLICY}policies:
  - match: stripe.refund
    action: require_approval
    approvers: [cfo]
    editable: [amount]
    grant: { up_to: 1h }
    escalate: { after: 1h, to: [oncall] }
display: [{ match: stripe.refund, headline: "Refund {amount}", values: { amount: { as: cents, currency: USD } } }]`;

const refund = (charge, more?) => ({
  connector: "stripe",
  action: "refund",
  accepts_edits: true,
  args: {
    amount: 123_456,
    a: 1,
    b: 2,
    note: "x".repeat(50_000),
    of: { charge },
    ...more,
  },
});

async function deskWith(options?) {
  const made = await newDesk({ policy, ...options });
  const find = async (who, q) => {
    const actor = typeof who === "string" ? inSlack(who) : who;
    return (await findCalls(made.desk, actor, { q })).items;
  };
  const hold = async (...given) =>
    (await made.ask(refund(...given))).execution_id;
  return { ...made, find, hold };
}

test("a call is found by any argument, while it waits and a week later, with who decided it", async () => {
  const { desk, find, hold, click, ask, pass } = await deskWith();
  const [first, second] = [await hold("ch_1"), await hold("ch_2")];
  expect((await deskOf(desk, "cfo", { q: "ch_1" })).items).toMatchObject([
    { id: first },
  ]);
  expect(await find("cfo", "ch_1")).toMatchObject([{ id: first, isNow: true }]);
  await click("cfo", first, "approve", { args: { amount: 9900 } });
  await ask(refund("ch_1"));
  await click("cfo", second, "deny", { reason: "Wrong customer" });
  pass(7 * DAY);
  const third = await hold("ch_3");

  const ids = async (q) => (await find("cfo", q)).map(({ id }) => id);
  expect(await ids("$1,234.56")).toEqual([third, ...[first, second].sort()]);
  expect(await ids("$99.00")).toEqual([first]);
  expect(await ids('"wrong customer" cfo')).toEqual([second]);
  expect((await find("cfo", "CH_1")).map(whyOf)).toEqual([
    "P2 · Approved by cfo · 2027-01-04 12:00 UTC",
  ]);
  expect((await deskOf(desk, "cfo", { all: true })).total).toBe(1);
});

test("only those who could see a card find its call, and a secret finds nothing", async () => {
  const { find, hold, click, pass } = await deskWith();
  await click(
    "cfo",
    await hold("early", { password: "hunter2-hunter2" }),
    "deny",
  );
  const late = await hold("late");
  expect(await find("oncall", "refund")).toEqual([]);
  pass(2 * HOUR);
  await click("cfo", late, "deny");
  expect(await find("oncall", "refund")).toMatchObject([{ id: late }]);
  expect(await find("dev", "refund")).toEqual([]);
  expect(await find("lead", "refund")).toHaveLength(2);
  expect(await find("lead", "hunter2")).toEqual([]);
});

test("a call that a grant allowed names the grant's maker, who did not see it", async () => {
  const { find, hold, click } = await deskWith();
  await click("cfo", await hold("ch_1"), "approve", { grant: "1h" });
  await hold("ch_2");
  expect((await find("cfo", "ch_2")).map(whyOf)).toEqual([
    expect.stringContaining("Allowed by a grant of cfo"),
  ]);
  expect(await find("oncall", "ch_2")).toEqual([]);
});

test("a guest finds the calls of their chat group, and a stranger is refused", async () => {
  const { desk, find, hold, ask } = await deskWith({
    team: `${TEAM}  pager: { slack: S0PAGER }\n`,
    policy: policy.replace("[cfo]", "[pager]"),
  });
  desk.directory = {
    hasToken: () => true,
    isMember: async (_platform, _group, account) => account === "U0GUEST",
  };
  const id = await hold("ch_1");
  await ask({ connector: "gmail", action: "send", args: { about: "ch_1" } });
  expect(await find("guest", "ch_1")).toMatchObject([{ id }]);
  await expect(find("stranger", "nothing")).rejects.toThrow("You are not in");
});
