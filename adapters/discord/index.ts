import { z } from "zod";
import { addressLike } from "../../src/config/variables.ts";
import { idLike } from "../../src/team/chat-ids.ts";
import type { ChatAdapter } from "../chat/adapter.ts";
import type { SetupGuide } from "../chat/setup.ts";
import type { DiscordSettings } from "./api.ts";

const variables = z
  .object({
    DISCORD_TOKEN: z.string().optional(),
    DISCORD_API_URL: addressLike("http://127.0.0.1:9000/api"),
  })
  .transform(({ DISCORD_TOKEN: token, DISCORD_API_URL: apiUrl }) =>
    token ? { token, apiUrl } : undefined,
  );

const id = idLike(
  /^\d{1,20}$/,
  "Use the id, which is all digits: turn on Developer Mode in Discord, then right-click and copy the ID.",
);

const PORTAL = "https://discord.com/developers/applications";
const SNOWFLAKE = { shape: /^\d{17,20}$/, example: "1400000000000000001" };

const guide: SetupGuide = {
  createApp: () => ({
    step: `Press New Application at ${PORTAL} and name it Decision Desk.`,
    facts: { create_app_url: PORTAL },
  }),
  tokens: [
    {
      variable: "DISCORD_TOKEN",
      label: "Bot token",
      step: "On its Bot page, press Reset Token and copy the token. It needs no privileged intent.",
      shape: /^[\w.-]+$/,
      hint: "has only letters, digits, dots, dashes and underscores",
    },
  ],
  ids: { user: SNOWFLAKE, channel: SNOWFLAKE },
  invite: async (appId) => (await import("./invite.ts")).inviteStep(appId),
};

export const discord: ChatAdapter<DiscordSettings> = {
  name: "discord",
  title: "Discord",
  variables,
  accountShape: SNOWFLAKE.shape,
  ids: { member: id, channel: id, group: id },
  guide,
  loadPlatform: async (settings) =>
    (await import("./platform.ts")).discordPlatform(settings),
  loadSetup: async (settings) =>
    (await import("./setup.ts")).discordSetup(settings),
  loadGroups: async (settings) =>
    (await import("./groups.ts")).discordGroups(settings),
  loadListener: () => import("./listener.ts"),
};
