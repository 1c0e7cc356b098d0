import {
  type ApplicationCommand,
  type Guild,
  type Interaction,
  MessageFlags,
  SlashCommandBuilder,
} from "discord.js";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import {
  isCode,
  PAIRED,
  type Pairing,
  type PairingRequest,
  typeInChannel,
  WRONG_CODE,
} from "../../chat/pairing.ts";
import type { DiscordSettings } from "../rest.ts";
import { newClient } from "./connection.ts";

const COMMAND = new SlashCommandBuilder()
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

async function answer(
  interaction: Interaction,
  code: string,
): Promise<Pairing | undefined> {
  if (!interaction.isChatInputCommand()) return undefined;
  if (interaction.options.getSubcommand(false) !== "pair") return undefined;
  const fits = isCode(interaction.options.getString("code") ?? "", code);
  const content = fits ? PAIRED : WRONG_CODE;
  // A running service gets the command too, and may have answered first.
  await interaction
    .reply({ content, flags: MessageFlags.Ephemeral })
    .catch(() => {});
  if (!fits) return undefined;
  const channel = interaction.inGuild() ? interaction.channelId : undefined;
  return { user: interaction.user.id, channel };
}

/**
 * Listens on the gateway for `/desk pair CODE`. The command is a server's own, which shows at once
 * and leaves the service's global /desk alone; it is taken away again at the end.
 */
export async function pair(
  settings: DiscordSettings,
  { code, onListening, signal }: PairingRequest,
): Promise<Pairing | undefined> {
  const client = newClient(settings);
  const offered: Promise<ApplicationCommand>[] = [];
  const offer = (server: Guild) => {
    const command = server.commands.create(COMMAND);
    offered.push(command);
    return command;
  };
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => resolve(undefined));
      client.on("error", reject);
      client.on("guildCreate", (server) => offer(server).catch(reject));
      client.on("interactionCreate", async (interaction) => {
        const pairing = await answer(interaction, code);
        if (pairing) resolve(pairing);
      });
      client.once("clientReady", () => {
        const how = typeInChannel("Discord", `/desk pair ${code}`);
        Promise.all(client.guilds.cache.map(offer)).then(
          () => onListening(how),
          reject,
        );
      });
      client.login(settings.token).catch(reject);
    });
  } catch (error) {
    const cause = messageOf(error);
    throw new Refusal("unavailable", `Cannot pair on Discord: ${cause}`);
  } finally {
    await Promise.allSettled(offered.map(async (one) => (await one).delete()));
    await client.destroy();
  }
}
