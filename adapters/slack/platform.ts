import type { Message } from "../../src/cards/message/message.ts";
import { DeliveryError, type Platform } from "../../src/cards/platform.ts";
import { SECOND } from "../../src/time/duration.ts";
import type { GroupReader } from "../chat/adapter.ts";
import { SlackClient, type SlackSettings } from "./api.ts";
import { blocksOf, fullness } from "./blocks.ts";

function required<T>(value: T | undefined): T {
  if (value) return value;
  throw new DeliveryError("unsure", "Slack's answer was incomplete.");
}

/** An update resets `parse` and drops the blocks unless both are sent again. */
export function contentOf(message: Message) {
  return {
    text: message.notification,
    blocks: blocksOf(message),
    parse: "none" as const,
  };
}

export function slackPlatform(settings: SlackSettings): Platform {
  const client = new SlackClient(settings);
  return {
    name: "slack",
    title: "Slack",
    fullness,

    async check() {
      await client.auth.test();
    },

    async openDm(chatId) {
      const { channel } = await client.conversations.open({ users: chatId });
      return required(channel?.id);
    },

    async post(channel, message, key) {
      const content = contentOf(message);
      // The key goes in a block's id, because Slack may drop message metadata with only a warning.
      const blocks = content.blocks.map((block, index) =>
        index === 0 ? { ...block, block_id: key } : block,
      );
      const inert = { mrkdwn: false, unfurl_links: false, unfurl_media: false };
      const post = { channel, ...content, blocks, ...inert };
      return required((await client.chat.postMessage(post)).ts);
    },

    async update(channel, ts, message) {
      await client.chat.update({ channel, ts, ...contentOf(message) });
    },

    async find(channel, key, since) {
      const oldest = String(Math.floor(since / SECOND));
      let cursor: string | undefined;
      do {
        const query = { channel, oldest, cursor, limit: 200 };
        const page = await client.conversations.history(query);
        const found = page.messages?.find(
          (one) => one.bot_id && one.blocks?.[0]?.block_id === key,
        );
        if (found) return found.ts;
        cursor = page.response_metadata?.next_cursor;
      } while (cursor);
      return undefined;
    },
  };
}

export function slackGroups(settings: SlackSettings): GroupReader {
  const client = new SlackClient(settings);
  return {
    async membersOf(usergroup) {
      const { users } = await client.usergroups.users.list({ usergroup });
      return required(users);
    },
  };
}
