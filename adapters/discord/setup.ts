import { once } from "node:events";
import {
  type APIApplication,
  type APIChannel,
  type APIPartialGuild,
  type APIUser,
  type ApplicationCommand,
  type Client,
  Events,
  type Guild,
  MessageFlags,
  Routes,
  SlashCommandBuilder,
} from "discord.js";
import { type Check, failed, passed, warned } from "../../src/config/check.ts";
import { type PairingSession, typeInChannel } from "../chat/pairing.ts";
import { failedRequest, type PlatformSetup } from "../chat/setup.ts";
import {
  type DiscordSettings,
  discordApi,
  discordClient,
  toPlatformError,
} from "./api.ts";
import { findRole, ROLE_FIX } from "./groups.ts";
import {
  inviteLink,
  permissionNames,
  permissionsFix,
  permissionsIn,
} from "./invite.ts";

const ENDPOINT_IS_SET = failed(
  "Discord interactions",
  "go to an HTTP endpoint, so no press would arrive here",
  "Clear the Interactions Endpoint URL on the application's General Information page.",
);

const IN_NO_SERVER = "the bot is in no server, so it can reach nobody";
const CHANNEL_FIX = "Name a text channel or a thread in the team file.";
const MENTION_FIX =
  "Turn on Allow anyone to @mention this role, or let the bot mention all roles in the cards' channel.";

const PAIR_COMMAND = new SlashCommandBuilder()
  .setName("desk")
  .setDescription("Set up Decision Desk")
  .addSubcommand((pair) =>
    pair
      .setName("pair")
      .setDescription("Tell Decision Desk who you are")
      .addStringOption((code) =>
        code
          .setName("code")
          .setDescription("The code that desk init shows")
          .setRequired(true),
      ),
  );

/**
 * Listens on the gateway for `/desk pair CODE`. The command is added to each server only
 * for the wait. A server's own command appears at once, and leaves the service's global /desk alone.
 */
async function listenForPairing(
  settings: DiscordSettings,
  { code, signal, onListening, onCommand }: PairingSession,
) {
  const client = discordClient(settings);
  const commands: Promise<ApplicationCommand>[] = [];
  async function addCommand(server: Guild) {
    const command = server.commands.create(PAIR_COMMAND);
    commands.push(command);
    await command;
  }
  // discord.js turns a listener's rejection into an error event, which ends the wait below.
  client.on(Events.GuildCreate, addCommand);
  client.once(Events.ClientReady, async ({ guilds }) => {
    await Promise.all(guilds.cache.map(addCommand));
    onListening(typeInChannel("Discord", `/desk pair ${code}`));
  });
  client.on(Events.InteractionCreate, async (interaction) => {
    if (!interaction.isChatInputCommand()) return;
    const { options, user, channelId } = interaction;
    if (options.getSubcommand(false) !== "pair") return;
    const sender = {
      user: user.id,
      channel: interaction.inGuild() ? channelId : undefined,
    };
    await onCommand(options.getString("code") ?? "", sender, (content) =>
      interaction.reply({ content, flags: MessageFlags.Ephemeral }),
    );
  });
  const failure = new Promise((_resolve, reject) =>
    client.on(Events.Error, reject),
  );
  try {
    const listening = Promise.all([client.login(settings.token), failure]);
    await Promise.race([listening, once(signal, "abort")]);
  } finally {
    await Promise.allSettled(
      commands.map(async (command) => (await command).delete()),
    );
    await client.destroy();
  }
}

/** Undefined if the channel is not a text channel or a thread. */
async function missingPermissions(client: Client, id: string) {
  const found = (await client.rest.get(Routes.channel(id))) as APIChannel;
  if (!("guild_id" in found) || !found.guild_id) return undefined;
  const server = await client.guilds.fetch(found.guild_id);
  const user = (await client.rest.get(Routes.user())) as APIUser;
  const bot = await server.members.fetch(user.id);
  const channel = await server.channels.fetch(id);
  if (!channel?.isTextBased()) return undefined;
  // A thread has the permissions of its channel.
  const source = channel.isThread()
    ? await server.channels.fetch(channel.parentId ?? id)
    : channel;
  return source
    ?.permissionsFor(bot)
    ?.missing(permissionsIn(channel.isThread()));
}

export function discordSetup(settings: DiscordSettings): PlatformSetup {
  const api = discordApi(settings);
  const application = () =>
    api.get<APIApplication>(Routes.currentApplication());

  async function checkApp(): Promise<Check[]> {
    const { id, name, interactions_endpoint_url } = await application();
    const servers = await api.get<APIPartialGuild[]>(Routes.userGuilds());
    const checks = [passed("Discord token", name)];
    if (interactions_endpoint_url) checks.push(ENDPOINT_IS_SET);
    const names = servers.map((server) => server.name).join(", ");
    const server = names
      ? passed("Discord server", names)
      : warned("Discord server", IN_NO_SERVER, `Invite it: ${inviteLink(id)}`);
    return [...checks, server];
  }

  async function channel(label: string, id: string): Promise<Check> {
    const client = discordClient(settings);
    const missing = await missingPermissions(client, id).catch((error) => {
      throw toPlatformError(error);
    });
    if (!missing) return failed(label, `${id} cannot take cards`, CHANNEL_FIX);
    if (missing.length === 0) return passed(label, `the bot can post in ${id}`);
    const found = `the bot lacks ${permissionNames(missing)}`;
    return failed(label, found, permissionsFix(missing));
  }

  async function person(label: string, id: string): Promise<Check> {
    const { username } = await api.get<APIUser>(Routes.user(id));
    return passed(label, `@${username}`);
  }

  async function group(label: string, id: string): Promise<Check> {
    const role = await findRole(api, id);
    if (!role) return failed(label, `there is no role ${id}`, ROLE_FIX);
    const name = `@${role.name}`;
    if (role.mentionable)
      return passed(label, `${name}; whoever can give that role can approve`);
    const found = `${name} is not mentionable, so its cards may ping nobody`;
    return warned(label, found, MENTION_FIX);
  }

  return {
    title: "Discord",
    checkApp: () =>
      checkApp().catch((error) => [
        failedRequest("Discord token", error, "Check DISCORD_TOKEN."),
      ]),
    idChecks: { channel, person, group },
    appId: async () => (await application()).id,
    listenForPairing: (session) => listenForPairing(settings, session),
  };
}
