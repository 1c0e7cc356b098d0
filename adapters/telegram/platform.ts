import { DeliveryError, type Platform } from "../../src/cards/platform.ts";
import {
  GroupMovedError,
  type TelegramSettings,
  telegramApi,
  tryWriting,
} from "./api.ts";
import { bodyOf, edit, fullness, send } from "./body.ts";

/** A message's id is its number. `@CHAT` is added if its group has moved from the id in the team file. */
export function telegramPlatform(settings: TelegramSettings): Platform {
  const api = telegramApi(settings);

  return {
    name: "telegram",
    title: "Telegram",
    fullness,

    async check() {
      await api.getMe();
    },

    openDm: async (chatId) => chatId,

    async post(channel, message) {
      const body = bodyOf(message);
      const { chat, id } = await send(api, channel, body).catch((error) => {
        if (!(error instanceof GroupMovedError)) throw error;
        return send(api, error.newId, body);
      });
      return chat === channel ? String(id) : `${id}@${chat}`;
    },

    async update(channel, id, message) {
      const [number, chat = channel] = id.split("@");
      const target = { chat, id: Number(number) };
      await edit(api, target, bodyOf(message)).catch(async (error) => {
        if (error.kind !== "refused" && error.kind !== "gone") throw error;
        const cause = await tryWriting(api, chat).catch((thrown) => thrown);
        if (!(cause instanceof GroupMovedError)) throw error;
        // The edit cannot follow the group, where that number belongs to another message.
        throw new DeliveryError("frozen", "The group has a new id.");
      });
    },

    // A bot cannot read a chat's history, so a post whose answer was lost is made again.
    find: async () => undefined,
  };
}
