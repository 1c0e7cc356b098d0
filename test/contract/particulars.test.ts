// What only one of the platforms can do to us.

import { expect, test } from "vitest";
import { checkId } from "../../adapters/chat/setup.ts";
import { PERMISSIONS } from "../../adapters/discord/invite.ts";
import { discordSetup } from "../../adapters/discord/setup.ts";
import { readSettings } from "../../cli/settings.ts";
import { openFaults } from "../../src/operations/findings/faults.ts";
import { COMPONENTS_V2 } from "../fakes/discord/guild.mjs";
import { teamFor, useRigs } from "./rig.ts";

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

test("an approver whose workspace is another of the Enterprise Grid can decide, and a stranger there cannot", async () => {
  const { chat, card } = await start("slack", { fake: { grid: true } });
  const sibling = { otherWorkspace: true };
  const { lead, stranger } = chat.users;
  const held = await card({ to: "a" });
  await (await chat.click(held, "Approve", stranger, sibling)).shown(
    "not in this desk",
  );
  await (await chat.command(lead, "", sibling)).shown("gmail.send");
  const form = await (await chat.click(held, "Deny", lead, sibling)).opened();
  await form.submit("No", sibling);
  await chat.message("Denied by lead");
});

test("a Slack Connect guest sees no details and denies nothing, until their workspace is listed", async () => {
  const { chat, card, rewrite } = await start("slack");
  const guest = [chat.users.lead, { otherWorkspace: true }];
  const held = await card({ to: "a" });
  await (await chat.click(held, "Details", ...guest)).shown(
    "another workspace",
  );
  const deny = async () =>
    (await (await chat.click(held, "Deny", ...guest)).opened()).submit(
      "No",
      guest[1],
    );
  await (await deny()).shown("another workspace");
  rewrite({ team: `${teamFor([chat])}slack_workspaces: [T0ELSEWHERE]` });
  await deny();
  await chat.message("Denied by lead");
});

test("a Slack press does not depend on auth.test", async () => {
  const { chat, card } = await start("slack");
  const held = await card({ to: "a" });
  const failure = chat.fail("auth.test", "server_error", { times: Infinity });
  await chat.click(held, "Approve", chat.users.lead);
  await chat.message("Approved by lead");
  expect(failure.hits).toBe(0);
});

test("Deny inside Details ends on the outcome, though Slack applies the acknowledgement late", async () => {
  const { chat, card } = await start("slack", { fake: { ackLagMs: 400 } });
  const opened = await chat.click(
    await card({ to: "a" }),
    "Details",
    chat.users.lead,
  );
  const denying = await chat.click(await opened.shown("scope"), "Deny");
  const form = await denying.shown((page) => page.inputs.length > 0);
  expect((await form.submit("No")).text).toContain("Denied: gmail.send");
});

test("what Slack will not show inside Details comes as a DM", async () => {
  const { chat, card } = await start("slack");
  const opened = await chat.click(
    await card({ to: "a" }),
    "Details",
    chat.users.lead,
  );
  const details = await opened.shown("scope");
  chat.fail("views.update", "server_error", { times: 2 });
  await chat.click(details, "Deny");
  await chat.dm(chat.users.lead, "Press the button again");
  await chat.click(details, "Approve");
  await chat.dm(chat.users.lead, "Approved: gmail.send");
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

test("a Discord card is posted whole, with words for the push notification", async () => {
  const { chat, hold, settled } = await start("discord");
  await hold({ to: "a" });
  await settled();
  const [card] = chat.messages();
  expect(card.notification).toMatch(/^\W*Approval needed: .gmail.send/);
  expect(card).toMatchObject({
    edits: 0,
    buttons: ["Approve", "Details", "Deny"],
  });
});

test("a long Discord card and a list notify too, and are completed though the first edit fails", async () => {
  const { chat, hold, report } = await start("discord");
  const body = "x".repeat(2500);
  chat.fail("update", "server_error");
  await hold({ body });
  const card = await chat.message(body);
  expect(card.notification).toContain("Approval needed");
  expect(card.buttons).toContain("Approve");
  expect(
    chat.requests.find(({ kind }) => kind === "post").body.allowed_mentions
      .users,
  ).toEqual([chat.users.lead]);

  chat.fail("update", "server_error");
  await report(
    ["Leak 1", "Leak 2"].map((title) => ({ title, severity: "P0" })),
  );
  const alert = await chat.dm(chat.users.lead, "Leak 2");
  expect(alert.notification).toContain("2 new P0s");
  expect(chat.dms(chat.users.lead)).toHaveLength(1);
});

test("a Discord card that was posted as Components V2 is found after a lost answer, pressed and updated", async () => {
  const { chat, hold } = await start("discord", { fake: { nonceMs: 0 } });
  const store = chat.guild.store.bind(chat.guild);
  chat.guild.store = (channel, { content, components: [row] }) => {
    chat.guild.store = store;
    const components = [
      { type: 10, content },
      { ...row, id: undefined },
    ];
    return store(channel, {
      flags: COMPONENTS_V2,
      components: [{ type: 17, id: row.id, components }],
    });
  };
  chat.fail("post", "lost_reply");
  await chat.click(
    await chat.message(await hold({ to: "a" })),
    "Approve",
    chat.users.lead,
  );
  await chat.message("Approved by lead");
  expect(chat.messages()).toHaveLength(1);
});

test("a card in an archived Discord thread is still updated, and a locked thread goes on the desk", async () => {
  const { chat, desk, hold, click, settled } = await start("discord", {
    channel: "thread",
  });
  const id = await hold({ to: "a" });
  await settled();
  chat.archiveThread();
  await click("lead", id);
  await chat.message("Approved by lead");
  expect(chat.messages()).toHaveLength(1);
  chat.archiveThread({ locked: true });
  await click("lead", id, "undo");
  await chat.dm(chat.users.lead, id);
  expect(JSON.stringify(await openFaults(desk))).toContain("Unlock the thread");
});

test("only a Discord thread needs Send Messages in Threads, which the invite asks for", async () => {
  const { chat } = await start("discord", {
    fake: { permissions: PERMISSIONS },
  });
  const setup = () => discordSetup(readSettings(chat.env).chat.discord);
  const check = async (name) =>
    JSON.stringify(
      await checkId(setup(), "channel", name, chat.channels[name]),
    );
  expect(await check("thread")).toContain("can post");
  chat.revoke("SendMessagesInThreads");
  expect(await check("thread")).toContain("lacks Send Messages in Threads");
  expect(await check("approvals")).toContain("can post");
});

test("a call with a link that Discord blocks gets a smaller card, and is read as a file", async () => {
  const { chat, card } = await start("discord");
  const url = "https://harmful.test/login";
  chat.blockLink(url);
  const seen = await chat.click(await card({ url }), "Review", chat.users.lead);
  const review = await seen.shown("in this file");
  expect(review.files[0].text).toContain(url);
  await chat.click(review, "Approve");
  await chat.message("Approved by lead");
});

test("Discord's limit on editing old cards is waited out, and holds up no new card", async () => {
  const { chat, hold, click, settled } = await start("discord");
  const id = await hold({ to: "a" });
  await settled();
  const limit = chat.fail("update", "error", { error: 30046, times: Infinity });
  await click("lead", id);
  await expect.poll(() => limit.hits).toBe(1);
  await chat.message(await hold({ to: "b" }));
  expect(limit.hits).toBe(1);
  limit.clear();
  await chat.message("Approved by lead");
  expect(chat.messages()).toHaveLength(2);
  const [refused, retried] = chat.requests.filter(
    ({ kind }) => kind === "update",
  );
  expect(retried.at - refused.at).toBeGreaterThanOrEqual(5000);
});

test("an answer that Discord will not show is not met with silence", async () => {
  const { chat, card } = await start("discord");
  const held = await card({ to: "a" });
  chat.fail("reply", "error", { error: 50013 });
  await (await chat.click(held, "Details", chat.users.lead)).shown(
    "would not show",
  );
});
