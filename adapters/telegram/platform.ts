import { DeliveryError, type Platform } from "../../src/cards/platform.ts";
import { Refusal } from "../../src/refusal.ts";
import {
  deliveryError,
  isBadToken,
  movedTo,
  newApi,
  type TelegramSettings,
  tryWriting,
} from "./api.ts";
import { bodyOf, edit, fullness, send } from "./body.ts";

/** A message's id is its number, and then `@CHAT` if its group is no longer the one in the team file. */
export function telegramPlatform(settings: TelegramSettings): Platform {
  const api = newApi(settings);

  return {
    name: "telegram",
    title: "Telegram",
    fullness,

    async check() {
      await api.getMe().catch((error) => {
        if (!isBadToken(error)) throw deliveryError(error);
        throw new Refusal(
          "invalid",
          "Telegram refused TELEGRAM_TOKEN. Send /token to @BotFather, and copy the bot's token.",
        );
      });
    },

    openDm: async (chatId) => chatId,

    async post(channel, message) {
      const body = bodyOf(message);
      try {
        const { chat, id } = await send(api, channel, body).catch((error) => {
          const moved = movedTo(error);
          if (!moved) throw error;
          return send(api, moved, body);
        });
        return chat === channel ? String(id) : `${id}@${chat}`;
      } catch (error) {
        throw deliveryError(error);
      }
    },

    async update(channel, id, message) {
      const [number, chat = channel] = id.split("@");
      const place = { chat, id: Number(number) };
      await edit(api, place, bodyOf(message)).catch(async (error) => {
        const failure = deliveryError(error);
        if (failure.kind !== "refused" && failure.kind !== "gone")
          throw failure;
        const refusal = await tryWriting(api, chat).catch((thrown) => thrown);
        // In the new group, that number is another message's.
        throw movedTo(refusal)
          ? new DeliveryError("frozen", "The group has a new id.")
          : failure;
      });
    },

    // A bot cannot read a chat's history, so a post whose answer was lost is made again.
    find: async () => undefined,
  };
}
