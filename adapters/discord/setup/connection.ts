import { Client, GatewayIntentBits } from "discord.js";
import type { Settings } from "../../../src/config/settings.ts";

export type DiscordSettings = NonNullable<Settings["discord"]>;

/** A client that can make requests without joining the gateway. */
export function newClient({ token, apiUrl }: DiscordSettings): Client {
  const client = new Client({
    intents: [GatewayIntentBits.Guilds],
    rest: {
      retries: 0,
      timeout: 10_000,
      ...(apiUrl && { api: apiUrl.replace(/\/+$/, "") }),
    },
  });
  client.rest.setToken(token.replace(/^Bot\s+/i, ""));
  return client;
}
