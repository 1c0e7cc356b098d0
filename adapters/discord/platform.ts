import {
  type APIChannel,
  type APIMessage,
  DiscordAPIError,
  MessageFlags,
  REST,
  RESTJSONErrorCodes,
  Routes,
  SnowflakeUtil,
} from "discord.js";
import type { Platform } from "../../src/cards/platform.ts";
import { Refusal } from "../../src/refusal.ts";
import { sha256 } from "../../src/text/hash.ts";
import {
  containerOf,
  fitsPlain,
  fullness,
  mentionedIn,
  plainOf,
} from "./components.ts";
import {
  type DiscordSettings,
  deliveryError,
  fetchForDelivery,
  isBadToken,
  restOptions,
} from "./rest.ts";

const HISTORY_PAGE = 100;

/** A nonce is forgotten within minutes. A component's id, a positive 32-bit number, stays with the message. */
function markOf(key: string): number {
  return 2 ** 30 + Number.parseInt(sha256(key).slice(0, 7), 16);
}

/** Stands in for the id where there are no buttons to carry it. */
function markLine(key: string): string {
  return `\n-# Ref ${markOf(key)}`;
}

function isMarked({ author, components, content }: APIMessage, key: string) {
  return (
    author.bot &&
    (components?.[0]?.id === markOf(key) || content.endsWith(markLine(key)))
  );
}

function isArchivedThread(error: unknown): boolean {
  return (
    error instanceof DiscordAPIError &&
    error.code === RESTJSONErrorCodes.InvalidActionOnArchivedThread
  );
}

export function discordPlatform(settings: DiscordSettings): Platform {
  // A repeated post can become a second card, and the queue waits out rate limits itself.
  const client = new REST({
    ...restOptions(settings),
    makeRequest: fetchForDelivery,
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

  return {
    name: "discord",
    title: "Discord",
    fullness,
    canPost: fitsPlain,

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
      const { content, rows } = plainOf(message);
      const body = {
        content: rows.length > 0 ? content : content + markLine(key),
        components: rows.map((row, index) => ({
          ...row,
          id: markOf(key) + index,
        })),
        flags: MessageFlags.SuppressEmbeds,
        allowed_mentions: { parse: [], ...mentionedIn(message) },
        nonce: sha256(channel + key).slice(0, 25),
        enforce_nonce: true,
      };
      return (
        await asked<APIMessage>(
          rest().post(Routes.channelMessages(channel), { body }),
        )
      ).id;
    },

    // Any message can become a Components V2 one, and none can go back.
    async update(channel, id, message) {
      const body = {
        content: null,
        components: [containerOf(message)],
        flags: MessageFlags.IsComponentsV2,
        allowed_mentions: { parse: [] },
      };
      const edit = () =>
        rest().patch(Routes.channelMessage(channel, id), { body });
      await asked(
        edit().catch(async (error) => {
          if (!isArchivedThread(error)) throw error;
          // A post wakes an archived thread, but an edit does not.
          await rest().patch(Routes.channel(channel), {
            body: { archived: false },
          });
          return edit();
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
        const found = page.find((one) => isMarked(one, key));
        if (found) return found.id;
        before = page[HISTORY_PAGE - 1]?.id;
      } while (before && SnowflakeUtil.timestampFrom(before) >= since);
      return undefined;
    },
  };
}
