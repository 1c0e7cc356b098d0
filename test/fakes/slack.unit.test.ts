import { App, LogLevel } from "@slack/bolt";
import { afterEach, beforeEach, expect, test } from "vitest";
import { startSlack } from "./index.mjs";

const plain = (text) => ({ type: "plain_text", text });
const section = (text) => ({ type: "section", text: { type: "mrkdwn", text } });
const deny = {
  type: "actions",
  elements: [{ type: "button", action_id: "deny", text: plain("Deny") }],
};
const modal = {
  type: "modal",
  callback_id: "why",
  title: plain("Deny"),
  submit: plain("Send"),
  blocks: [
    {
      type: "input",
      block_id: "reason",
      label: plain("Reason"),
      element: { type: "plain_text_input", action_id: "text" },
    },
  ],
};

let slack;
let app;
const post = (blocks, channel = slack.channels.approvals) =>
  app.client.chat.postMessage({ channel, text: "A card", blocks });

beforeEach(async () => {
  slack = await startSlack();
  app = new App({
    token: slack.env.SLACK_BOT_TOKEN,
    appToken: slack.env.SLACK_APP_TOKEN,
    socketMode: true,
    logLevel: LogLevel.ERROR,
    clientOptions: {
      slackApiUrl: slack.env.SLACK_API_URL,
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
    },
  });
  await app.start();
});

afterEach(async () => {
  await app.stop();
  await expect.poll(() => slack.connected).toBe(false);
  await slack.close();
});

test("a click opens a form once, and the form's answer reaches Bolt", async () => {
  app.action("deny", async ({ ack, body, client }) => {
    await ack();
    const open = { trigger_id: body.trigger_id, view: modal };
    await client.views.open(open);
    await client.views.open(open).catch(() => {});
  });
  app.view("why", ({ ack, view }) => {
    const blocks = [section(view.state.values.reason.text.value)];
    return ack({ response_action: "update", view: { ...modal, blocks } });
  });
  await post([section("For <@U0LEAD> &amp; not &lt;!here&gt;"), deny]);
  const [card] = slack.messages();
  expect(card).toMatchObject({
    text: "For @U0LEAD & not <!here>",
    buttons: ["Deny"],
    pings: ["U0LEAD"],
  });
  const seen = await slack.click(card, "Deny", slack.users.lead);
  const after = await (await seen.opened()).submit("Too much");
  expect(after.text).toBe("Too much");
  await expect
    .poll(() => slack.violations)
    .toMatchObject([{ error: "exchanged_trigger_id" }]);
});

test("a command is answered privately, and the answer's button can replace it", async () => {
  app.command("/desk", ({ ack, command }) =>
    ack({ blocks: [section(command.text), deny] }),
  );
  app.action("deny", async ({ ack, respond }) => {
    await ack();
    await respond({ text: "Done", replace_original: true });
  });
  const seen = await slack.command(slack.users.cfo, "all");
  await (await slack.click(await seen.shown("all"), "Deny")).shown("Done");
  expect(seen.text).toBe("Done");
  expect(slack.messages()).toEqual([]);
});

test.each([
  ["invalid_blocks", [section("x".repeat(3001))]],
  ["invalid_blocks", [section("")]],
  ["invalid_blocks", Array(51).fill({ type: "divider" })],
  ["msg_blocks_too_long", Array(4).fill(section("x".repeat(3000)))],
])("a message past a limit is refused as %s", async (error, blocks) => {
  await expect(post(blocks)).rejects.toThrow(error);
  expect(slack.violations).toMatchObject([{ error }]);
});

test("the workspace's own refusals are not violations", async () => {
  await expect(post([deny], slack.channels.uninvited)).rejects.toThrow(
    "not_in_channel",
  );
  slack.revoke("chat:write");
  await expect(post([deny])).rejects.toThrow("missing_scope");
  expect(slack.refusals).toHaveLength(2);
  expect(slack.violations).toEqual([]);
});

test("a rate limit stores nothing, and a lost reply is found in the history", async () => {
  slack.fail("post", "rate_limit", { retryAfter: 7 });
  slack.fail("post", "lost_reply");
  await expect(post([deny])).rejects.toMatchObject({ retryAfter: 7 });
  await expect(post([deny])).rejects.toThrow();
  const channel = slack.channels.approvals;
  const { messages } = await app.client.conversations.history({ channel });
  expect(messages).toHaveLength(1);
});

test("an upload reaches a DM", async () => {
  const users = slack.users.lead;
  const { channel } = await app.client.conversations.open({ users });
  const file = { filename: "call.txt", content: "é" };
  await app.client.filesUploadV2({ channel_id: channel.id, ...file });
  expect(slack.dms(users)[0].files).toEqual([{ name: "call.txt", text: "é" }]);
});
