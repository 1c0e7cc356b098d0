// What a card says of a held call is what will happen to it.
import { expect, test } from "vitest";
import { cardOf, messageOfCard } from "../../src/cards/hold/card.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";
import { deskOf } from "../../src/operations/desk/read.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { pause, resume } from "../../src/operations/oversight/pause.ts";
import { tick } from "../../src/operations/schedule/tick.ts";
import { inSlack, MAIL, POLICY, useDesks } from "../support/desk.ts";

const freshDesk = useDesks();
const lead = inSlack("lead");
const rule = (keys) => `${POLICY}policies: [{ match: gmail.*, ${keys} }]`;
const quorum = (count) =>
  rule(
    `action: require_approval, approvers: [finance, oncall], quorum: ${count}`,
  );
const WITH_SECRET = { ...MAIL, args: { to: "a", api_key: "key-1" } };

async function held({ policy = POLICY, call = MAIL } = {}) {
  const made = await freshDesk({ policy });
  const { desk } = made;
  const id = (await made.ask(call)).execution_id;
  const card = async () => {
    const { blocks } = messageOfCard(
      cardOf(await viewHold(desk, id), desk.now()),
    );
    return plainText(blocks, desk.now());
  };
  return { ...made, id, card };
}

test("approving under a pause that blocks says Blocked, and releases nothing later", async () => {
  const { desk, ask, click, card, id } = await held();
  await pause(desk, lead, { block: true });
  await click("lead", id);
  expect(await card()).toMatch(/^Blocked: .*\n.*paused by lead/);
  await resume(desk, lead);
  expect((await ask()).status).toBe("pending_approval");
});

test("a pause that blocks other calls leaves an approval alone", async () => {
  const { desk, ask, click, id } = await held();
  await pause(desk, lead, { block: true, connector: "stripe" });
  await click("lead", id);
  expect((await ask()).status).toBe("approved");
});

test.each([MAIL, WITH_SECRET])(
  "a new block rule shows on an approved card of $args before the agent returns",
  async (call) => {
    const { desk, click, rewrite, card, id } = await held({ call });
    await click("lead", id);
    rewrite({ policy: rule("action: block") });
    await tick(desk);
    expect(await card()).toMatch(/^Blocked: /);
  },
);

test("a call cannot be approved past a new block rule", async () => {
  const { click, rewrite, card, id } = await held();
  rewrite({ policy: rule("action: block") });
  await expect(click("lead", id)).rejects.toThrow("was blocked");
  expect(await card()).toMatch(/^Blocked: /);
});

test("a block rule that fits only the mask blocks nothing", async () => {
  const { desk, ask, click, rewrite, id } = await held({ call: WITH_SECRET });
  await click("lead", id);
  rewrite({
    policy: rule(
      'action: block, conditions: [{ arg: api_key, match: "*masked*" }]',
    ),
  });
  await tick(desk);
  expect((await ask(WITH_SECRET)).status).toBe("approved");
});

test("after its quorum is lowered, a call is back on its voters' desks and says what to press", async () => {
  const { desk, ask, click, rewrite, card, id } = await held({
    policy: quorum(3),
  });
  await click("lead", id);
  await click("cfo", id);
  expect((await deskOf(desk, "cfo")).total).toBe(0);
  rewrite({ policy: quorum(2) });
  await tick(desk);
  expect((await deskOf(desk, "cfo")).items).toMatchObject([{ id }]);
  expect(await card()).toContain("One more press of Approve");
  await click("cfo", id);
  expect((await ask()).status).toBe("approved");
});

test("a person's reason reaches the agent as it was written, and the card without its password", async () => {
  const { ask, click, card, id } = await held();
  const lines = [
    "Use token=staging and password: rotated2027.",
    "x".repeat(3955),
  ];
  await click("lead", id, "deny", { reason: lines.join("\r\n") });
  expect((await ask()).reason).toHaveLength(4000);
  expect((await ask()).reason).toBe(lines.join("\n"));
  expect(await card()).toMatch(
    /Use token=staging and password: \[masked:\w+\]\n/,
  );
  expect(await card()).toContain(`\n  │ ${lines[1]}`);
});
