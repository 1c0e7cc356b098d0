import {
  type APIChannel,
  type APIMessage,
  MessageFlags,
  Routes,
  SnowflakeUtil,
} from "discord.js";
import type { Platform } from "../../src/cards/platform.ts";
import { sha256 } from "../../src/text/hash.ts";
import { isAnswer } from "../chat/errors.ts";
import { type DiscordSettings, discordApi } from "./api.ts";
import {
  containerOf,
  fitsPlain,
  fullness,
  mentionedIn,
  plainOf,
} from "./components.ts";

const HISTORY_PAGE = 100;
const ARCHIVED_THREAD = /^50083 /;

/** Discord forgets a nonce within minutes, so a post's key is also kept as a component's 32-bit id. */
function markOf(key: string): number {
  return 2 ** 30 + Number.parseInt(sha256(key).slice(0, 7), 16);
}

/** A message with no buttons has no component, so it carries its mark as text. */
function markLine(key: string): string {
  return `\n-# Ref ${markOf(key)}`;
}

function isMarked({ author, components, content }: APIMessage, key: string) {
  return (
    author.bot &&
    (components?.[0]?.id === markOf(key) || content.endsWith(markLine(key)))
  );
}

export function discordPlatform(settings: DiscordSettings): Platform {
  // The delivery queue waits out rate limits itself.
  const api = discordApi(settings, 0);

  return {
    name: "discord",
    title: "Discord",
    fullness,
    canPost: fitsPlain,

    async check() {
      await api.get(Routes.gatewayBot());
    },

    async openDm(chatId) {
      const body = { recipient_id: chatId };
      return (await api.post<APIChannel>(Routes.userChannels(), { body })).id;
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
      const route = Routes.channelMessages(channel);
      return (await api.post<APIMessage>(route, { body })).id;
    },

    // An update always uses Components V2, because a message that has used it cannot go back.
    async update(channel, id, message) {
      const body = {
        content: null,
        components: [containerOf(message)],
        flags: MessageFlags.IsComponentsV2,
        allowed_mentions: { parse: [] },
      };
      const edit = () =>
        api.patch(Routes.channelMessage(channel, id), { body });
      await edit().catch(async (error) => {
        if (!isAnswer(error, ARCHIVED_THREAD)) throw error;
        // A post reopens an archived thread, but an edit does not.
        await api.patch(Routes.channel(channel), { body: { archived: false } });
        await edit();
      });
    },

    async find(channel, key, since) {
      const route = Routes.channelMessages(channel);
      let before: string | undefined;
      do {
        const query = new URLSearchParams({
          limit: String(HISTORY_PAGE),
          ...(before && { before }),
        });
        const page = await api.get<APIMessage[]>(route, { query });
        const found = page.find((one) => isMarked(one, key));
        if (found) return found.id;
        before = page[HISTORY_PAGE - 1]?.id;
      } while (before && SnowflakeUtil.timestampFrom(before) >= since);
      return undefined;
    },
  };
}
