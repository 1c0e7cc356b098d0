import { expect, test } from "vitest";
import { callJob, withoutRuntimeFields } from "../../src/calls/request.ts";
import { cardOf, messageOfCard } from "../../src/cards/hold/card.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { refreshHold } from "../../src/operations/holds/refresh.ts";
import { takeJob } from "../../src/operations/holds/request.ts";
import { pause } from "../../src/operations/oversight/pause.ts";
import { auditRowOf } from "../../src/reports/audit-rows.ts";
import { inSlack, TEAM, useDesks } from "../support/desk.ts";

const makeDesk = useDesks();
const EDITABLE = "editable: [amount, body, cc, mail.subject]";
const policyWith = (first = "") => `
policy: { default_mode: risk }
policies:
${first}
  - { match: stripe.refund, action: block, conditions: [{ arg: amount, gt: 1000000 }] }
  - { match: stripe.refund, action: require_approval, conditions: [{ arg: amount, gt: 50000 }], approvers: [finance], quorum: 2, ${EDITABLE} }
  - { match: stripe.refund, action: require_approval, conditions: [{ arg: amount, gt: 20000 }], approvers: [cfo], ${EDITABLE} }
  - { match: stripe.refund, action: require_approval, approvers: [finance], grant: { up_to: 8h }, ${EDITABLE} }
`;
const SECRET = "correct-horse-battery";
const ARGS = {
  amount: 84000,
  customer: "cus_1",
  password: SECRET,
  body: "Sorry",
  cc: ["a@example.org"],
  mail: { subject: "Refund", from: "us" },
};
const PLAIN = { connector: "stripe", action: "refund", args: ARGS };
const CALL = { ...PLAIN, accepts_edits: true };

async function held(call = CALL, policy = policyWith()) {
  const made = await makeDesk({ policy });
  const id = (await made.ask(call)).execution_id;
  const edit = (args, who = "lead", more = {}) =>
    made.click(who, id, "approve", { args, ...more });
  const hold = async () => (await viewHold(made.desk, id)).hold;
  return { ...made, id, edit, hold };
}

test("the 200 carries the edit among the real values, once, and no secret is stored", async () => {
  const { ask, edit, events } = await held();
  await edit({ amount: 9000, mail: { subject: "Part refund" } });
  const answer = await ask(CALL, { key: "k" });
  expect(answer.status).toBe("approved");
  expect(answer.args).toEqual({
    ...ARGS,
    amount: 9000,
    mail: { subject: "Part refund", from: "us" },
  });
  expect(await ask(CALL, { key: "k" })).toEqual(answer);
  const again = await ask(CALL);
  expect([again.status, again.args]).toEqual(["already_used", undefined]);
  expect(JSON.stringify(await events())).not.toContain(SECRET);
});

test("a caller that would run the original never gets the yes, even with the same key", async () => {
  const { ask, edit, id } = await held();
  await edit({ amount: 9000 });
  for (const call of [
    PLAIN,
    { ...PLAIN, execution_id: id },
    { ...PLAIN, again: true },
  ]) {
    expect(await ask(call, { key: "k" })).toMatchObject({
      status: "denied",
      reason: expect.stringContaining("amount from 84000 to 9000"),
    });
  }
  expect((await ask(CALL, { key: "k" })).status).toBe("approved");
  expect((await ask(PLAIN, { key: "k" })).status).toBe("already_used");
});

test("a call or a job without accepts_edits cannot be edited", async () => {
  const { desk, edit, click } = await held(PLAIN);
  await expect(edit({ amount: 9000 })).rejects.toThrow("accepts_edits");
  const job = callJob.parse(
    withoutRuntimeFields({ ...PLAIN, agent: "q", execution_id: "1" }),
  );
  const { id } = await takeJob(desk, job);
  await expect(
    click("lead", id, "approve", { args: { amount: 1 } }),
  ).rejects.toThrow("accepts_edits");
});

test.each([
  [{ amount: 2000000 }, "blocked"],
  [{ amount: 60000 }, "quorum of 2"],
  [{ body: "Hello" }, "quorum of 2"],
  [{ amount: 30000 }, "approval of cfo"],
  [{ amount: "9000" }, "must stay a number"],
  [{ amount: null }, "must stay a number"],
  [{ amount: 1, cc: [5] }, "cc[0] must stay text"],
  [{ amount: 1, customer: "cus_2" }, "customer is not editable"],
  [{ amount: 1, mail: { from: "them" } }, "mail.from is not editable"],
  [{ amount: 1, extra: true }, "no argument extra"],
  [{ amount: 1, body: "[masked]" }, "secret or a mask"],
  [{ amount: 1, body: `DB_PASSWORD=${SECRET}` }, "secret or a mask"],
])("the edit %j is refused and changes nothing", async (args, words) => {
  const { edit, hold, click, id, events } = await held();
  await click("cfo", id);
  await expect(edit(args)).rejects.toThrow(words);
  expect(await hold()).toMatchObject({
    state: { status: "pending" },
    votes: [{ person: "cfo" }],
  });
  expect(JSON.stringify(await events())).not.toContain(SECRET);
});

test("a masked value cannot be edited, and a stranger to the rule can edit nothing", async () => {
  const args = { ...ARGS, body: `DB_PASSWORD=${SECRET}` };
  const { edit } = await held({ ...CALL, args });
  await expect(edit({ amount: 1, body: "x" })).rejects.toThrow("masked value");
  await expect(edit({ amount: 1 }, "dev")).rejects.toThrow("may not decide");
});

test("earlier votes do not carry over, and a second editor comes too late", async () => {
  const { click, edit, id, ask } = await held();
  await click("cfo", id);
  await edit({ amount: 9000 });
  await expect(edit({ amount: 100 }, "cfo")).rejects.toThrow(
    "already approved by lead",
  );
  await expect(edit({ amount: 100 })).rejects.toThrow("This edit was not made");
  expect(await ask(CALL)).toMatchObject({
    decided_by: "lead",
    args: { amount: 9000 },
  });
});

test("values that change nothing are a plain vote", async () => {
  const { edit, hold } = await held();
  await edit({ amount: 84000 });
  expect(await hold()).toMatchObject({
    state: { status: "pending" },
    votes: [{ person: "lead" }],
  });
});

test.each([
  ["an undo", ({ click, id }) => click("lead", id, "undo")],
  ["a pause", ({ desk }) => pause(desk, inSlack("lead"), {})],
  [
    "the editor's removal",
    ({ rewrite }) =>
      rewrite({ team: TEAM.replace("[lead, cfo]", "[dev, cfo]") }),
  ],
  [
    "a rule that drops editable",
    ({ rewrite }) =>
      rewrite({ policy: policyWith().replaceAll(EDITABLE, "ttl: 1h") }),
  ],
  [
    "a block of the edited call",
    ({ rewrite }) =>
      rewrite({
        policy: policyWith(
          "  - { match: stripe.refund, action: block, conditions: [{ arg: amount, lt: 10000 }] }",
        ),
      }),
  ],
])("after %s the original waits again, with no vote", async (_, happen) => {
  const made = await held();
  await made.edit({ amount: 9000 });
  await happen(made);
  expect((await made.ask(CALL)).status).toBe("pending_approval");
  const { votes, edited } = await made.hold();
  expect([votes, edited]).toEqual([[], undefined]);
});

test("a rule on a masked value is applied to the real one at collection", async () => {
  const rule = `  - { match: stripe.refund, action: block, conditions: [{ arg: amount, lt: 10000 }, { arg: password, match: "correct*" }] }`;
  const { edit, ask, desk, id, hold } = await held(CALL, policyWith(rule));
  await edit({ amount: 9000 });
  await refreshHold(desk, id);
  expect((await hold()).state.status).toBe("approved");
  expect((await ask(CALL)).status).toBe("pending_approval");
});

test("a form from before an undo is refused, and an edit takes no grant", async () => {
  const { edit, click, id } = await held();
  await expect(edit({ amount: 1 }, "lead", { grant: "1h" })).rejects.toThrow(
    "without a grant",
  );
  await click("cfo", id, "deny");
  await click("cfo", id, "undo");
  await expect(edit({ amount: 1 }, "lead", { round: 1 })).rejects.toThrow(
    "reopened",
  );
});

test("an edit that an allow rule covers is approved, but is no way round its limit", async () => {
  const allow = (limit) =>
    `  - { match: stripe.refund, action: always_run, conditions: [{ arg: amount, lt: 70000 }]${limit} }`;
  const { edit, rewrite, ask } = await held(
    CALL,
    policyWith(allow(", limit: { calls: 5, per: 1h }")),
  );
  await expect(edit({ amount: 60000 })).rejects.toThrow("quorum of 2");
  rewrite({ policy: policyWith(allow("")) });
  await edit({ amount: 60000 }, "cfo");
  expect((await ask(CALL)).args.amount).toBe(60000);
});

test("the card and the audit show before and after", async () => {
  const display =
    "display:\n  - { match: stripe.refund, headline: 'Refund {amount}', values: { amount: { as: cents, currency: USD } } }\n";
  const { edit, desk, id, events } = await held(CALL, policyWith() + display);
  await edit({ amount: 9000, body: "Sorry\nHere is part of it" });
  const text = plainText(
    messageOfCard(cardOf(await viewHold(desk, id), desk.now())).blocks,
    desk.now(),
  );
  expect(text).toContain("Approved: Refund $90.00");
  expect(text).toContain("amount: 84000 ($840.00) → 9000 ($90.00)");
  expect(text).toContain("+Here is part of it");
  expect(auditRowOf((await events("hold.edited"))[0])).toMatchObject({
    event: "edited",
    person: "lead",
    detail: expect.stringContaining("amount from 84000 to 9000"),
  });
});
