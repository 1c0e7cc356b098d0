import { z } from "zod";
import { addressLike } from "../../src/config/variables.ts";
import { idLike } from "../../src/team/chat-ids.ts";
import type { PlatformEntry } from "../chat/entry.ts";
import type { TelegramSettings } from "./api.ts";
import { guide } from "./setup/guide.ts";

const variables = z
  .object({
    TELEGRAM_TOKEN: z.string().optional(),
    TELEGRAM_API_URL: addressLike("http://127.0.0.1:8081"),
  })
  .transform(({ TELEGRAM_TOKEN: token, TELEGRAM_API_URL: apiUrl }) =>
    token ? { token, apiUrl } : undefined,
  );

export const telegram: PlatformEntry<TelegramSettings> = {
  name: "telegram",
  title: "Telegram",
  variables,
  accountShape: /^\d{5,16}$/,
  ids: {
    member: idLike(
      guide.ids.user.shape,
      "Use the id, which is all digits, and not the @name. The bot tells it to whoever sends it /start.",
    ),
    channel: idLike(
      guide.ids.channel.shape,
      "Use the group's id, such as -1001400000100. The bot tells it when sent /id there.",
    ),
  },
  guide,
  loadPlatform: async (settings) =>
    (await import("./platform.ts")).telegramPlatform(settings),
  loadSetup: async (settings) =>
    (await import("./setup/index.ts")).telegramSetup(settings),
  loadListener: () => import("./listener.ts"),
};
