import {
  type APIApplication,
  type APIChannel,
  type APIPartialGuild,
  type APIUser,
  DiscordAPIError,
  RESTJSONErrorCodes,
  Routes,
} from "discord.js";
import {
  type Check,
  failed,
  passed,
  warned,
} from "../../../src/config/check.ts";
import { messageOf } from "../../../src/refusal.ts";
import type { PlatformSetup } from "../../chat/setup.ts";
import { findRole, ROLE_FIX } from "../groups.ts";
import type { DiscordSettings } from "../rest.ts";
import { newClient } from "./connection.ts";
import { inviteLink, PERMISSIONS, permissionsIn, spaced } from "./invite.ts";
import { pair } from "./pair.ts";

const TOKEN_FIX =
  "On the application's Bot page, press Reset Token and put the new token in DISCORD_TOKEN.";
const ID_FIX =
  "Check the id in the team file, and that it is a text channel's or a thread's.";

const allowFix = (names: string[]) =>
  `Under Edit Channel > Permissions, allow the bot: ${spaced(names)}.`;

function failure(name: string, error: unknown, fix: string): Check {
  if (error instanceof DiscordAPIError) {
    return failed(name, `Discord answers ${error.message}`, fix);
  }
  return failed(
    name,
    `no answer from Discord (${messageOf(error)})`,
    "Check the network, and DISCORD_API_URL if it is set, then try again.",
  );
}

function serverCheck(servers: APIPartialGuild[], applicationId: string): Check {
  const name = "Discord server";
  if (servers.length > 0) {
    return passed(name, servers.map((server) => server.name).join(", "));
  }
  const fix = `Invite it: ${inviteLink(applicationId)}`;
  return warned(name, "the bot is in no server, so it can reach nobody", fix);
}

const ENDPOINT_IS_SET = failed(
  "Discord interactions",
  "go to an HTTP endpoint, so no click would arrive here",
  "Clear the Interactions Endpoint URL on the application's General Information page.",
);

export function discordSetup(settings: DiscordSettings): PlatformSetup {
  const client = newClient(settings);
  const get = <Body>(route: `/${string}`) =>
    client.rest.get(route) as Promise<Body>;
  const application = () => get<APIApplication>(Routes.currentApplication());

  /** Undefined when the id is not that of a server's text channel. */
  async function permissionsMissingIn(id: string) {
    const found = await get<APIChannel>(Routes.channel(id));
    if (!("guild_id" in found) || !found.guild_id) return undefined;
    const server = await client.guilds.fetch(found.guild_id);
    const bot = await server.members.fetch(
      (await get<APIUser>(Routes.user())).id,
    );
    const channel = await server.channels.fetch(id);
    if (!channel?.isTextBased()) return undefined;
    // A thread's permissions are those of its channel.
    const ruling = channel.isThread()
      ? await server.channels.fetch(channel.parentId ?? id)
      : channel;
    return ruling
      ?.permissionsFor(bot)
      ?.missing(permissionsIn(channel.isThread()));
  }

  return {
    async checkApp() {
      try {
        const { id, name, interactions_endpoint_url } = await application();
        return [
          passed("Discord token", name),
          ...(interactions_endpoint_url ? [ENDPOINT_IS_SET] : []),
          serverCheck(await get(Routes.userGuilds()), id),
        ];
      } catch (error) {
        return [failure("Discord token", error, TOKEN_FIX)];
      }
    },

    async checkChannel(channelName, id) {
      const name = `Discord channel ${channelName}`;
      try {
        const missing = await permissionsMissingIn(id);
        if (!missing) return failed(name, `${id} cannot take cards`, ID_FIX);
        if (missing.length === 0)
          return passed(name, `the bot can post in ${id}`);
        return failed(
          name,
          `the bot lacks ${spaced(missing)}`,
          allowFix(missing),
        );
      } catch (error) {
        const isHidden =
          error instanceof DiscordAPIError &&
          error.code === RESTJSONErrorCodes.MissingAccess;
        return failure(
          `${name} (${id})`,
          error,
          isHidden ? allowFix(PERMISSIONS) : ID_FIX,
        );
      }
    },

    async checkPerson(person, id) {
      const name = `Discord id of ${person}`;
      try {
        const { username } = await get<APIUser>(Routes.user(id));
        return passed(name, `@${username}`);
      } catch (error) {
        const fix = `Have them pair again: desk init --discord --pair --person ${person}`;
        return failure(name, error, fix);
      }
    },

    async checkGroup(group, id) {
      const name = `Discord group ${group}`;
      try {
        const { role } = (await findRole(get, id)) ?? {};
        if (!role) return failed(name, `there is no role ${id}`, ROLE_FIX);
        if (role.mentionable)
          return passed(
            name,
            `@${role.name}; whoever can give that role can approve`,
          );
        return warned(
          name,
          `@${role.name} is not mentionable, so its cards may ping nobody`,
          "Turn on Allow anyone to @mention this role, or let the bot mention all roles in the cards' channel.",
        );
      } catch (error) {
        return failure(name, error, ROLE_FIX);
      }
    },

    inviteLink: async () => inviteLink((await application()).id),
    pair: (request) => pair(settings, request),
  };
}
