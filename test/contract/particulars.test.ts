// What only one of the platforms can do to us.
import { expect, test } from "vitest";
import { useRigs } from "./rig.ts";

const start = useRigs();

test("a click from another Slack workspace is refused, even with an approver's id", async () => {
  const { chat, card } = await start("slack");
  const seen = await chat.click(
    await card({ to: "a" }),
    "Approve",
    chat.users.lead,
    { otherWorkspace: true },
  );
  await seen.shown("another workspace");
});

test("a Slack form that does not open is not taken for a denial", async () => {
  const { chat, card } = await start("slack");
  chat.fail("views.open", "server_error");
  const seen = await chat.click(
    await card({ to: "a" }),
    "Deny",
    chat.users.lead,
  );
  await seen.shown("Press the button again");
});

test("a long call is read page by page in Slack, with Approve on the last", async () => {
  const { chat, card } = await start("slack");
  const held = await card({ body: `${"word ".repeat(5000)}The end` });
  let seen = await chat.click(held, "Review", chat.users.lead);
  for (const number of [1, 2]) {
    const page = await seen.shown(`Page ${number} of 3`);
    expect(page.buttons).not.toContain("Approve");
    seen = await chat.click(page, "Next");
  }
  await chat.click(await seen.shown("The end"), "Approve");
  await chat.message("Approved by lead");
});

test("a lost Slack post is repeated, not dropped, when the history may not be read", async () => {
  const { chat, hold } = await start("slack");
  chat.fail("history", "error", { error: "missing_scope" });
  chat.fail("post", "server_error");
  await chat.message(await hold({ to: "a" }));
  expect(chat.messages()).toHaveLength(1);
});

test("a Slack card that can no longer be edited is followed by one with the outcome", async () => {
  const { chat, card } = await start("slack");
  chat.fail("update", "error", { error: "edit_window_closed" });
  await chat.click(await card({ to: "a" }), "Approve", chat.users.lead);
  await chat.message("Approved by lead");
  expect(chat.messages()).toHaveLength(2);
});

test("slow mode in one Discord channel holds up no other, and its card goes to DMs", async () => {
  const { chat, hold, titles } = await start("discord");
  const channel = chat.channels.approvals;
  chat.fail("post", "rate_limit", {
    channel,
    retryAfter: 3600,
    times: Infinity,
  });
  await chat.dm(chat.users.lead, await hold({ to: "a" }));
  await chat.message(await hold({ amount: 1 }, "stripe.refund"));
  expect(await titles()).toContain(channel);
});
