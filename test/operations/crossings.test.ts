// Where grants, limits and edits meet each other, and the rest of the policy.
import { expect, test } from "vitest";
import { compare } from "../../src/cards/batch/comparison.ts";
import { cardOf, messageOfCard } from "../../src/cards/hold/card.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { pause, resume } from "../../src/operations/oversight/pause.ts";
import { DAY } from "../../src/time/duration.ts";
import { inSlack, useDesks } from "../support/desk.ts";

const makeDesk = useDesks();
const LEAD = inSlack("lead");
const ASK = "action: require_approval";
const GRANT = "grant: { up_to: 30d }";

async function start(rules, rest = "") {
  const policy = `policy: { default_mode: risk }\npolicies:${rules}\n${rest}`;
  const made = await makeDesk({ policy });
  const hold = async (call) => (await made.ask(call)).execution_id;
  return {
    ...made,
    policy,
    hold,
    status: async (call, how?) => (await made.ask(call, how)).status,
    grant: async (call) =>
      made.click("lead", await hold(call), "approve", { grant: "30d" }),
    async card(id) {
      const card = cardOf(await viewHold(made.desk, id), made.clock.now);
      return plainText(messageOfCard(card).blocks, made.clock.now);
    },
  };
}

const refund = (amount, more = {}) => ({
  connector: "stripe",
  action: "refund",
  args: { amount, ...more },
  accepts_edits: true,
});

test("one person makes no grant from a call that a lower rule's quorum holds", async () => {
  const { grant, status } = await start(`
  - { match: gmail.send, ${ASK}, conditions: [{ arg: to, match: "*@partner.test" }], grant: { up_to: 30d, same: [to] } }
  - { match: gmail.send, ${ASK}, approvers: [finance], quorum: 2 }`);
  const mail = (to, text) => ({
    connector: "gmail",
    action: "send",
    args: { to, text },
  });
  const mixed = ["a@partner.test", "x@other.test"];
  await expect(grant(mail(mixed, "1"))).rejects.toThrow("offers none");
  expect(await status(mail(mixed, "2"))).toBe("pending_approval");
  await grant(mail("a@partner.test", "1"));
  expect(await status(mail("a@partner.test", "2"))).toBe("allowed");
});

test("a tool that its connector lists as destructive gets no grant from a milder rule", async () => {
  const { grant } = await start(
    `
  - { match: "*", ${ASK}, approvers: [finance], conditions: [{ effect: destroy }] }
  - { match: "*", ${ASK}, conditions: [{ effect: share }], ${GRANT} }`,
    "connectors: [{ slug: crm, risk: { destructive: [update_all] } }]",
  );
  const call = (action) => ({ connector: "crm", action, args: {} });
  await expect(grant(call("update_all"))).rejects.toThrow("offers none");
  await grant(call("update_one"));
});

test("a secret that reaches a command through a variable is not stored in an offer", async () => {
  const { hold, events } = await start(`
  - { match: claude.Bash, ${ASK}, conditions: [{ arg: command, effect: unknown }], ${GRANT} }
  - { match: claude.Bash, action: always_run }`);
  const run = (command) =>
    hold({ connector: "claude", action: "Bash", args: { command } });
  await run("PASSWORD=hunter22; acme login $PASSWORD");
  await run("PASSWORD=hunter22; acme sync");
  const stored = JSON.stringify(await events());
  expect(stored).not.toContain("hunter22");
  expect(stored).toContain('"name":"acme sync"');
});

const EDITABLE = `
  - { match: stripe.refund, ${ASK}, editable: [amount], ${GRANT} }`;
const CUT = { args: { amount: 9000 } };
const WHOLE = { ...refund(84000), again: true };

test("no grant releases the original of an edit that a pause took back", async () => {
  const { desk, hold, click, grant, status, card } = await start(EDITABLE);
  const id = await hold(WHOLE);
  await click("lead", id, "approve", CUT);
  await pause(desk, LEAD, {});
  await resume(desk, LEAD, {});
  expect(await status(WHOLE)).toBe("pending_approval");
  await grant(refund(100));
  expect(await status(WHOLE)).toBe("pending_approval");
  expect(await card(id)).toContain("only with changes, by lead");
});

test("a call that ran as edited is under no grant until someone approves it as sent", async () => {
  const { hold, click, grant, status, pass, card } = await start(EDITABLE);
  await click("lead", await hold(WHOLE), "approve", CUT);
  expect(await status(WHOLE)).toBe("approved");
  const again = await hold(WHOLE);
  await grant(refund(100));
  expect(await status(WHOLE)).toBe("pending_approval");
  expect(await card(again)).toContain("only with changes, by lead");
  pass(2 * DAY);
  expect(await status(WHOLE)).toBe("pending_approval");
  await click("lead", await hold(WHOLE));
  expect(await status(WHOLE)).toBe("approved");
  expect(await status(WHOLE)).toBe("allowed");
});

test("a block of the edited call stops a repeat of its lost answer", async () => {
  const { policy, hold, click, status, rewrite } = await start(EDITABLE);
  await click("lead", await hold(refund(100)), "approve", CUT);
  expect(await status(refund(100), { key: "k" })).toBe("approved");
  const block =
    "  - { match: stripe.refund, action: block, conditions: [{ arg: amount, gt: 5000 }] }";
  rewrite({ policy: policy.replace("policies:", `policies:\n${block}`) });
  expect(await status(refund(100), { key: "k" })).toBe("already_used");
});

test.each([
  [{}, "limit of $100.00 (10000) in amount", "$86.00 (8600) is already spent"],
  [
    { currency: "jpy" },
    "limit of 10000 in amount",
    "not in the limit's currency, USD",
  ],
])("a limit's card shows money for %j", async (more, limit, spent) => {
  const { hold, card } = await start(
    `
  - { match: stripe.refund, action: always_run, limit: { sum: amount, max: 10000, per: 24h } }`,
    "display: [{ match: stripe.refund, values: { amount: { as: cents, currency: USD } } }]",
  );
  await hold(refund(8600));
  const text = await card(await hold(refund(4300, more)));
  expect(text).toContain(limit);
  expect(text).toContain(spent);
});

test("a batch marks the one call that comes from another branch", async () => {
  const { desk, hold, clock } = await start(`
  - { match: claude.Bash, ${ASK} }`);
  const views = [];
  for (const [n, branch] of ["fix", "fix", "fix", "main"].entries()) {
    const args = { command: "git push", description: `Push ${n}` };
    const workspace = { root: "/home/dev/app", branch };
    const call = { connector: "claude", action: "Bash", args, workspace };
    views.push(await viewHold(desk, await hold(call)));
  }
  const [top] = compare(views, clock.now).calls;
  expect(plainText([top.own[0]], 0)).toContain("branch");
  expect(top.hold.workspace.branch).toBe("main");
});
