import { type Client, Events, Routes, Status } from "discord.js";
import type { Context } from "../../src/operations/context.ts";
import { type Listener, ListenerTasks } from "../chat/listener.ts";
import type { Conversation } from "../chat/replies.ts";
import { type DiscordSettings, discordClient } from "./api.ts";
import { DESK_COMMAND, handleInteraction } from "./interactions.ts";

export function listen(
  settings: DiscordSettings,
  conversation: Conversation,
  { log }: Context,
): Listener {
  const tasks = new ListenerTasks("Discord", log);
  let client: Client | undefined;

  /** Each attempt needs a new client, as one that fails to log in destroys itself. After that it reconnects by itself. */
  async function logIn() {
    client = discordClient(settings);
    client.on(Events.Error, ({ message }) =>
      log.warn(`Discord's client failed: ${message}`),
    );
    client.on(Events.ShardDisconnect, ({ code }) => {
      if (tasks.signal.aborted) return;
      log.error(
        `Discord closed the connection for good (${code}). Check DISCORD_TOKEN and start again.`,
      );
    });
    client.on(Events.InteractionCreate, (interaction) =>
      tasks.handle(handleInteraction(interaction, conversation)),
    );
    client.once(Events.ClientReady, ({ rest, application }) => {
      // POST changes only /desk, whereas PUT would remove the application's other commands.
      const route = Routes.applicationCommands(application.id);
      void tasks.retry("register /desk with Discord", () =>
        rest.post(route, { body: DESK_COMMAND }),
      );
    });
    await client.login(settings.token);
  }
  void tasks.retry("connect to Discord", logIn);

  return {
    isConnected: () =>
      Boolean(
        client?.isReady() &&
          client.ws.shards.every((shard) => shard.status === Status.Ready),
      ),
    async stop() {
      await tasks.stop();
      await client?.destroy();
    },
  };
}
