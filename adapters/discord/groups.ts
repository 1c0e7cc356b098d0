import {
  type APIGuildMember,
  type APIPartialGuild,
  type APIRole,
  Routes,
} from "discord.js";
import type { GroupReader } from "../chat/adapter.ts";
import { isAnswer } from "../chat/errors.ts";
import { type DiscordApi, type DiscordSettings, discordApi } from "./api.ts";

export const ROLE_FIX =
  "Copy the role's id from Server Settings > Roles into the team file, and check that the bot is in that server.";

/** More than any quorum needs. */
const MAX_COUNTED = 200;
const UNKNOWN_MEMBER_OR_USER = /^(10007|10013) /;

/** A role's id does not say which server it belongs to, so each of the bot's servers is searched. */
export async function findRole(api: DiscordApi, id: string) {
  for (const server of await api.get<APIPartialGuild[]>(Routes.userGuilds())) {
    // @everyone has its server's id, and must not be used as a group.
    if (server.id === id) break;
    const roles = await api.get<APIRole[]>(Routes.guildRoles(server.id));
    const role = roles.find((one) => one.id === id);
    if (role) return { ...role, serverId: server.id };
  }
  return undefined;
}

/** Looks up one member at a time, because listing a role's members needs a privileged intent. */
export function discordGroups(settings: DiscordSettings): GroupReader {
  const api = discordApi(settings);
  const servers = new Map<string, string>();

  async function serverOf(role: string): Promise<string> {
    const id = servers.get(role) ?? (await findRole(api, role))?.serverId;
    if (!id) throw new Error(`Discord has no role ${role}. ${ROLE_FIX}`);
    servers.set(role, id);
    return id;
  }

  return {
    async placeholdersFor(role) {
      const route = Routes.guildRoleMemberCounts(await serverOf(role));
      const counts = await api.get<Record<string, number>>(route);
      const length = Math.min(counts[role] ?? 0, MAX_COUNTED);
      return Array.from({ length }, (_, index) => `${role}/${index}`);
    },
    async membersOf(role, account) {
      // A requester's name is looked up too, and may be any text.
      if (!/^\d{1,19}$/.test(account)) return [];
      const route = Routes.guildMember(await serverOf(role), account);
      try {
        const { roles } = await api.get<APIGuildMember>(route);
        return roles.includes(role) ? [account] : [];
      } catch (error) {
        if (isAnswer(error, UNKNOWN_MEMBER_OR_USER)) return [];
        throw error;
      }
    },
  };
}
