import type { Guide } from "../../chat/setup.ts";

const BOT_FATHER = "https://t.me/BotFather";

export const guide: Guide = {
  help: "add a Telegram bot and pair your account",
  createApp: async () => ({
    step: `Send /newbot to ${BOT_FATHER} and name the bot Decision Desk.`,
    facts: { create_app_url: BOT_FATHER },
  }),
  tokens: [
    {
      variable: "TELEGRAM_TOKEN",
      help: "the bot's token, saved in .env",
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
