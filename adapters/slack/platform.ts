import type { Message } from "../../src/cards/message/message.ts";
import { DeliveryError, type Platform } from "../../src/cards/platform.ts";
import { Refusal } from "../../src/refusal.ts";
import { SECOND } from "../../src/time/duration.ts";
import { blocksOf, fullness } from "./blocks.ts";
import {
  BAD_TOKEN,
  codeOf,
  deliveryError,
  type SlackSettings,
  webClient,
} from "./web-api.ts";

async function asked<T>(request: Promise<T>): Promise<T> {
  try {
    return await request;
  } catch (error) {
    throw deliveryError(error);
  }
}

function given(id: string | undefined): string {
  if (id) return id;
  throw new DeliveryError("unsure", "Slack's answer had no id.");
}

/** An update forgets `parse` and drops the blocks unless both are sent again. */
export function contentOf(message: Message) {
  return {
    text: message.notification,
    blocks: blocksOf(message),
    parse: "none" as const,
  };
}

export function slackPlatform(settings: SlackSettings): Platform {
  const client = webClient(settings);
  return {
    name: "slack",
    title: "Slack",
    fullness,

    async check() {
      await client.auth.test().catch((error) => {
        const code = codeOf(error) ?? "";
        if (!BAD_TOKEN.test(code)) throw deliveryError(error);
        throw new Refusal(
          "invalid",
          `Slack refused SLACK_BOT_TOKEN (${code}). Copy the token that starts with xoxb- from the app's OAuth & Permissions page.`,
        );
      });
    },

    async openDm(chatId) {
      const { channel } = await asked(
        client.conversations.open({ users: chatId }),
      );
      return given(channel?.id);
    },

    async post(channel, message, key) {
      const content = contentOf(message);
      // Slack may drop message metadata with only a warning, but it always keeps a block's id.
      const blocks = content.blocks.map((block, index) =>
        index === 0 ? { ...block, block_id: key } : block,
      );
      const inert = { mrkdwn: false, unfurl_links: false, unfurl_media: false };
      const { ts } = await asked(
        client.chat.postMessage({ channel, ...content, blocks, ...inert }),
      );
      return given(ts);
    },

    async update(channel, ts, message) {
      await asked(client.chat.update({ channel, ts, ...contentOf(message) }));
    },

    async find(channel, key, since) {
      const oldest = String(Math.floor(since / SECOND));
      let cursor: string | undefined;
      do {
        const page = await asked(
          client.conversations.history({ channel, oldest, cursor, limit: 200 }),
        );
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
