import { expect, test } from "vitest";
import { conversationWith } from "../../../adapters/chat/conversation.ts";
import { decodeButton } from "../../../src/cards/message/button.ts";
import { inSlack, useDesks } from "../../support/desk.ts";

const makeDesk = useDesks();
const lead = inSlack("lead");

async function holdCall() {
  const made = await makeDesk();
  const call = { connector: "gmail", action: "send", args: { to: "a" } };
  const { execution_id: id } = await made.ask(call);
  return { ...made, id, chat: conversationWith(made.desk, () => 0) };
}

test("Approve on a card that version 0.1 posted still approves", async () => {
  const { chat, id, events } = await holdCall();
  await chat.press(lead, decodeButton(`approve:1:::${id}`));
  expect(await events("hold.approved")).toHaveLength(1);
});

test("Deny on such a card opens its form, and denies only when that is submitted", async () => {
  const { chat, id, events } = await holdCall();
  const deny = decodeButton(`deny:1:::${id}`);
  expect(await chat.press(lead, deny)).toMatchObject({ kind: "form" });
  expect(await events("hold.denied")).toEqual([]);
  await chat.submit(lead, deny, { reason: "No" });
  expect(await events("hold.denied")).toHaveLength(1);
});

test("a button that names no round cannot approve a call that was reopened", async () => {
  const { chat, id, click, events } = await holdCall();
  await click("lead", id, "deny");
  await click("lead", id, "undo");
  await chat.press(lead, decodeButton(`approve::::${id}`));
  expect(await events("hold.approved")).toEqual([]);
});
