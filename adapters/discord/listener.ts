import { Client, Events, GatewayIntentBits, Routes, Status } from "discord.js";
import type { Context } from "../../src/operations/context.ts";
import { messageOf } from "../../src/refusal.ts";
import { Underway } from "../chat/acknowledging.ts";
import { type Conversation, type Listener, persist } from "../chat/listener.ts";
import { DESK_COMMAND, handleInteraction } from "./interactions.ts";
import { type DiscordSettings, restOptions } from "./rest.ts";

export function listen(
  settings: DiscordSettings,
  conversation: Conversation,
  { log }: Context,
): Listener {
  const stopping = new AbortController();
  const warn = (what: string) => (error: unknown) =>
    log.warn(`${what}: ${messageOf(error)}`);
  const underway = new Underway();
  let client: Client | undefined;

  /** A client whose login failed has destroyed itself. One that logged in reconnects by itself. */
  async function logIn() {
    client = new Client({
      intents: [GatewayIntentBits.Guilds],
      rest: restOptions(settings),
    });
    client.on(Events.Error, warn("Discord's client failed"));
    client.on(Events.ShardDisconnect, ({ code }) => {
      if (!stopping.signal.aborted)
        log.error(
          `Discord closed the connection for good (${code}). Check DISCORD_TOKEN and start again.`,
        );
    });
    client.on(Events.InteractionCreate, (interaction) => {
      underway
        .add(handleInteraction(interaction, conversation))
        .catch(warn("Could not answer in Discord"));
    });
    client.once(Events.ClientReady, ({ rest, application }) => {
      // POST changes /desk alone, where PUT would remove the application's other commands.
      const register = () =>
        rest.post(Routes.applicationCommands(application.id), {
          body: DESK_COMMAND,
        });
      void persist(
        register,
        stopping.signal,
        warn("Cannot register /desk with Discord, and will try again"),
      );
    });
    await client.login(settings.token);
  }
  void persist(
    logIn,
    stopping.signal,
    warn("Cannot connect to Discord, and will try again"),
  );

  return {
    isConnected: () =>
      Boolean(
        client?.isReady() &&
          client.ws.shards.every((shard) => shard.status === Status.Ready),
      ),
    async stop() {
      stopping.abort();
      await underway.finish();
      await client?.destroy();
    },
  };
}
