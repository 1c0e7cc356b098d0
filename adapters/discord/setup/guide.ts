import type { Guide } from "../../chat/setup.ts";

const PORTAL = "https://discord.com/developers/applications";
const SNOWFLAKE = { shape: /^\d{17,20}$/, example: "1400000000000000001" };

export const guide: Guide = {
  help: "add a Discord bot and pair your account",
  createApp: async () => ({
    step: `Press New Application at ${PORTAL} and name it Decision Desk.`,
    facts: { create_app_url: PORTAL },
  }),
  tokens: [
    {
      variable: "DISCORD_TOKEN",
      help: "the bot's token, saved in .env",
      label: "Bot token",
      step: "On its Bot page, press Reset Token and copy the token. It needs no privileged intent.",
      shape: /^[\w.-]+$/,
      hint: "has only letters, digits, dots, dashes and underscores",
    },
  ],
  ids: { user: SNOWFLAKE, channel: SNOWFLAKE },
  flags: [
    {
      key: "app-id",
      help: "gives the invite link before there is a token",
      shape: /^\d*$/,
      takes: "the application's id, which is all digits",
    },
  ],
  async install({ "app-id": appId }, setup) {
    const { inviteLink, PERMISSIONS, spaced } = await import("./invite.ts");
    const link = (await setup?.inviteLink?.()) ?? (appId && inviteLink(appId));
    const add = `Add the bot to your server, with ${spaced(PERMISSIONS)}.`;
    if (link)
      return { step: `${add}\n\n${link}\n`, facts: { invite_url: link } };
    return {
      step: `${add} Its APPLICATION_ID is on the General Information page.\n\n${inviteLink("APPLICATION_ID")}\n`,
    };
  },
};
