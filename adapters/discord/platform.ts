import {
  type APIChannel,
  type APIMessage,
  MessageFlags,
  REST,
  Routes,
  SnowflakeUtil,
} from "discord.js";
import type { Message } from "../../src/cards/message.ts";
import type { Platform } from "../../src/cards/platform.ts";
import { sha256 } from "../../src/hash.ts";
import { Refusal } from "../../src/refusal.ts";
import { containerOf, fullness, mentionedIn } from "./components.ts";
import {
  type DiscordSettings,
  deliveryError,
  isBadToken,
  restOptions,
} from "./rest.ts";

const HISTORY_PAGE = 100;

/** A nonce is forgotten within minutes. A component's id, a positive 32-bit number, stays with the message. */
function markOf(key: string): number {
  return 2 ** 30 + Number.parseInt(sha256(key).slice(0, 7), 16);
}

export function discordPlatform(settings: DiscordSettings): Platform {
  // A repeated post can become a second card, and the queue waits out rate limits itself.
  const client = new REST({
    ...restOptions(settings),
    retries: 0,
    rejectOnRateLimit: () => true,
  });
  // The client forgets its token at the first 401.
  const rest = () => client.setToken(settings.token);

  async function asked<T>(request: Promise<unknown>): Promise<T> {
    try {
      return (await request) as T;
    } catch (error) {
      throw deliveryError(error);
    }
  }

  function bodyOf(message: Message, users: string[], id?: number) {
    return {
      flags: MessageFlags.IsComponentsV2,
      components: [{ ...containerOf(message), id }],
      allowed_mentions: { parse: [], users },
    };
  }

  return {
    name: "discord",
    fullness,

    async check() {
      await rest()
        .get(Routes.gatewayBot())
        .catch((error) => {
          if (!isBadToken(error)) throw deliveryError(error);
          throw new Refusal(
            "invalid",
            "Discord refused DISCORD_TOKEN. Reset it on the application's Bot page in the Developer Portal, and copy the new one.",
          );
        });
    },

    async openDm(chatId) {
      const body = { recipient_id: chatId };
      return (
        await asked<APIChannel>(rest().post(Routes.userChannels(), { body }))
      ).id;
    },

    async post(channel, message, key) {
      const body = {
        ...bodyOf(message, mentionedIn(message), markOf(key)),
        nonce: sha256(channel + key).slice(0, 25),
        enforce_nonce: true,
      };
      return (
        await asked<APIMessage>(
          rest().post(Routes.channelMessages(channel), { body }),
        )
      ).id;
    },

    async update(channel, id, message) {
      await asked(
        rest().patch(Routes.channelMessage(channel, id), {
          body: bodyOf(message, []),
        }),
      );
    },

    async find(channel, key, since) {
      let before: string | undefined;
      do {
        const query = new URLSearchParams({
          limit: String(HISTORY_PAGE),
          ...(before && { before }),
        });
        const page = await asked<APIMessage[]>(
          rest().get(Routes.channelMessages(channel), { query }),
        );
        const found = page.find(
          (one) => one.author.bot && one.components?.[0]?.id === markOf(key),
        );
        if (found) return found.id;
        before = page[HISTORY_PAGE - 1]?.id;
      } while (before && SnowflakeUtil.timestampFrom(before) >= since);
      return undefined;
    },
  };
}
