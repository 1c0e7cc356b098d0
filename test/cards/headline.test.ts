import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { cardOf, messageOfCard } from "../../src/cards/hold/card.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { useDesks } from "../support/desk.ts";

const newDesk = useDesks();
const policy = readFileSync("policies/support.yaml", "utf8");
const REFUND = { amount: 84_000, customer: "cus_P9x1" };

async function refund({ desk, ask }, args) {
  const answer = await ask({
    connector: "stripe",
    action: "create_refund",
    args,
  });
  const id = answer.execution_id;
  const card = cardOf(await viewHold(desk, id), desk.now());
  const text = plainText(messageOfCard(card).blocks, desk.now());
  return { id, text, push: card.notification, title: answer.approval_summary };
}

test("a refund's card, notification and title begin with the money", async () => {
  const { text, push, title } = await refund(await newDesk({ policy }), REFUND);
  for (const one of [text, push, title]) {
    expect(one).toMatch(/^Refund \$840\.00 to cus_P9x1\s/);
  }
  expect(text).toContain("amount: $840.00 (84000)");
});

test.each([
  [{ currency: "jpy" }, "Refund ¥84,000 to"],
  [{ currency: "kwd" }, "Refund KWD 84.000 to"],
  [{ currency: "gold" }, "Approval needed"],
  [{ amount: 840.5 }, "Approval needed"],
  [{ amount: "$1.00" }, "Approval needed"],
  [{ customer: "<!channel> *x*" }, "Refund $840.00 to … ·"],
])("with %j the notification begins %j", async (args, start) => {
  const { push } = await refund(await newDesk({ policy }), {
    ...REFUND,
    ...args,
  });
  expect(push.slice(0, start.length)).toBe(start);
});

test.each([
  ["headline: Pay {amount", /policy.yaml:3.*braces/],
  ["values: { amount: dollars }", /policy.yaml:3.*cents/],
  ["values: { amount: { as: cents, currency: dollar } }", /three letters/],
])("the display %j is refused", (text, message) => {
  const file = `display:\n  - match: a.b\n    ${text}\n`;
  expect(() => parsePolicy(file, "policy.yaml")).toThrow(message);
});

test("a call asked again after a denial links to it, and shows what changed", async () => {
  const made = await newDesk({ policy });
  const { id } = await refund(made, REFUND);
  await made.click("lead", id, "deny", { reason: "Only $90" });
  const { text } = await refund(made, { ...REFUND, amount: 9000 });
  expect(text).toMatch(
    new RegExp(`denied earlier by lead.*/calls/${id}.*Only \\$90`),
  );
  expect(text).toContain("amount (changed): $840.00 (84000) → $90.00 (9000)");
  const other = await refund(made, { ...REFUND, customer: "cus_Other" });
  expect(other.text).not.toContain("denied");
});
