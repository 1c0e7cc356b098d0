import { z } from "zod";
import { addressLike } from "../../src/config/variables.ts";
import { idLike } from "../../src/team/chat-ids.ts";
import type { ChatAdapter } from "../chat/adapter.ts";
import type { SetupGuide } from "../chat/setup.ts";
import type { TelegramSettings } from "./api.ts";

const variables = z
  .object({
    TELEGRAM_TOKEN: z.string().optional(),
    TELEGRAM_API_URL: addressLike("http://127.0.0.1:8081"),
  })
  .transform(({ TELEGRAM_TOKEN: token, TELEGRAM_API_URL: apiUrl }) =>
    token ? { token, apiUrl } : undefined,
  );

const BOT_FATHER = "https://t.me/BotFather";

const guide: SetupGuide = {
  createApp: () => ({
    step: `Send /newbot to ${BOT_FATHER} and name the bot Decision Desk.`,
    facts: { create_app_url: BOT_FATHER },
  }),
  tokens: [
    {
      variable: "TELEGRAM_TOKEN",
      label: "Bot token",
      step: "Copy the token from BotFather's answer.",
      shape: /^\d+:[\w-]+$/,
      hint: "has digits, a colon, and then letters and digits",
    },
  ],
  ids: {
    user: { shape: /^[1-9]\d{0,15}$/, example: "140000001" },
    channel: { shape: /^-?[1-9]\d{0,15}$/, example: "-1001400000100" },
  },
};

export const telegram: ChatAdapter<TelegramSettings> = {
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
    (await import("./setup.ts")).telegramSetup(settings),
  loadListener: () => import("./listener.ts"),
};
