import { Client, GatewayIntentBits } from "discord.js";
import { type DiscordSettings, restOptions } from "../rest.ts";

/** A client that can make requests without joining the gateway. */
export function newClient(settings: DiscordSettings): Client {
  const client = new Client({
    intents: [GatewayIntentBits.Guilds],
    rest: { ...restOptions(settings), retries: 0 },
  });
  client.rest.setToken(settings.token);
  return client;
}
