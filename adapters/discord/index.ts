import { z } from "zod";
import { addressLike } from "../../src/config/variables.ts";
import { idLike } from "../../src/team/chat-ids.ts";
import type { PlatformEntry } from "../chat/entry.ts";
import type { DiscordSettings } from "./rest.ts";
import { guide } from "./setup/guide.ts";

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

export const discord: PlatformEntry<DiscordSettings> = {
  name: "discord",
  title: "Discord",
  variables,
  accountShape: /^\d{17,20}$/,
  ids: { member: id, channel: id, group: id },
  guide,
  loadPlatform: async (settings) =>
    (await import("./platform.ts")).discordPlatform(settings),
  loadSetup: async (settings) =>
    (await import("./setup/index.ts")).discordSetup(settings),
  loadGroups: async (settings) =>
    (await import("./groups.ts")).discordGroups(settings),
  loadListener: () => import("./listener.ts"),
};
