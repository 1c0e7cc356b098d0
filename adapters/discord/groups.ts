import {
  type APIGuildMember,
  type APIPartialGuild,
  type APIRole,
  DiscordAPIError,
  RateLimitError,
  REST,
  RESTJSONErrorCodes,
  Routes,
} from "discord.js";
import { DeliveryError } from "../../src/cards/platform.ts";
import { SECOND } from "../../src/time/duration.ts";
import type { GroupReader } from "../chat/directory.ts";
import { type DiscordSettings, deliveryError, restOptions } from "./rest.ts";

type Get = <Body>(route: `/${string}`) => Promise<Body>;

export const ROLE_FIX =
  "Copy the role's id from Server Settings > Roles into the team file, and check that the bot is in that server.";

/** More than any quorum needs. */
const MOST_COUNTED = 200;

const NOT_THERE: unknown[] = [
  RESTJSONErrorCodes.UnknownMember,
  RESTJSONErrorCodes.UnknownUser,
];

const LONGEST_WAIT = 3 * SECOND;

/** `deliveryError` takes a long limit for a channel's slow mode. */
function lookUpError(error: unknown): DeliveryError {
  return error instanceof RateLimitError
    ? new DeliveryError(
        "limited",
        "Discord asks us to slow down.",
        error.retryAfter,
      )
    : deliveryError(error);
}

/** A role's id does not say whose it is. @everyone has its server's id, and is no group. */
export async function findRole(get: Get, id: string) {
  for (const server of await get<APIPartialGuild[]>(Routes.userGuilds())) {
    if (server.id === id) break;
    const roles = await get<APIRole[]>(Routes.guildRoles(server.id));
    const role = roles.find((one) => one.id === id);
    if (role) return { role, server };
  }
  return undefined;
}

/** Reads one member at a time, since a list of them needs a privileged intent. */
export function discordGroups(settings: DiscordSettings): GroupReader {
  const client = new REST({
    ...restOptions(settings),
    retries: 0,
    // The client would wait out any limit, and then send every look-up that had queued meanwhile.
    rejectOnRateLimit: ({ retryAfter }) => retryAfter > LONGEST_WAIT,
  });
  // The client forgets its token at the first 401.
  const get: Get = <Body>(route: `/${string}`) =>
    client.setToken(settings.token).get(route) as Promise<Body>;
  const servers = new Map<string, string>();

  async function serverOf(role: string): Promise<string> {
    const id =
      servers.get(role) ??
      (await findRole(get, role).then(
        (found) => found?.server.id,
        (error) => Promise.reject(lookUpError(error)),
      ));
    if (!id) throw new Error(`Discord has no role ${role}. ${ROLE_FIX}`);
    servers.set(role, id);
    return id;
  }

  return {
    async standInsFor(role) {
      const route = Routes.guildRoleMemberCounts(await serverOf(role));
      const counts = await get<Record<string, number>>(route).catch((error) =>
        Promise.reject(lookUpError(error)),
      );
      const length = Math.min(counts[role] ?? 0, MOST_COUNTED);
      return Array.from({ length }, (_, index) => `${role}/${index}`);
    },
    async membersOf(role, account) {
      // A requester's name comes here too, and may be any text.
      if (!/^\d{1,19}$/.test(account)) return [];
      const route = Routes.guildMember(await serverOf(role), account);
      try {
        const { roles } = await get<APIGuildMember>(route);
        return roles.includes(role) ? [account] : [];
      } catch (error) {
        if (error instanceof DiscordAPIError && NOT_THERE.includes(error.code))
          return [];
        throw lookUpError(error);
      }
    },
  };
}
