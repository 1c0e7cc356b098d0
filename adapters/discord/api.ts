import {
  Client,
  DiscordAPIError,
  GatewayIntentBits,
  RateLimitError,
  REST,
  type RESTOptions,
  type RequestData,
  type RouteLike,
} from "discord.js";
import { messageOf } from "../../src/refusal.ts";
import { formatDuration, MINUTE, SECOND } from "../../src/time/duration.ts";
import { PlatformError, platformErrors } from "../chat/errors.ts";
import { PERMISSIONS, permissionsFix } from "./invite.ts";

export type DiscordSettings = { token: string; apiUrl?: string };

/** Each answer starts with Discord's error code. */
const errors = platformErrors({
  title: "Discord",
  token: {
    variable: "DISCORD_TOKEN",
    refusedWith: /^401:/,
    fix: "On the application's Bot page in the Developer Portal, press Reset Token and copy the new token.",
  },
  kinds: [
    ["limited", /^(20028|40003) /],
    ["busy", /^30046 /],
    ["gone", /^10008 /],
    ["content", /^(40005|50006|50035|200000|240000) /],
  ],
  fixes: {
    "10003|50008":
      "Check the id in the team file, and that it is a text channel's or a thread's.",
    10013:
      "Check the person's Discord id in the team file, or run `desk init --discord --pair --person NAME`.",
    "50001|50013": permissionsFix(PERMISSIONS),
    50007: "They must allow direct messages from the server's members.",
    50278: "They must join a server that the bot is in.",
    "50083|160005":
      "Unlock the thread, or name another channel in the team file.",
  },
});

const TOO_MANY_OLD_EDITS = 30046;

function limitError({ global, route, retryAfter }: RateLimitError) {
  const isGroupLookup = route.includes("/guilds");
  if (global || isGroupLookup || retryAfter <= MINUTE)
    return errors.rateLimited(retryAfter);
  // Slow mode can close one channel for hours, and cards for other channels must not wait for it.
  const problem = `Discord takes nothing more there for ${formatDuration(retryAfter)}`;
  return new PlatformError("refused", problem, {
    fix: "Turn off slow mode if it is on.",
  });
}

export function toPlatformError(error: unknown): PlatformError {
  if (error instanceof PlatformError) return error;
  if (error instanceof RateLimitError) return limitError(error);
  if (!(error instanceof DiscordAPIError))
    return errors.unanswered(messageOf(error));
  if (error.status === 401) return errors.answered("401: Unauthorized");
  return errors.answered(`${error.code} (${error.message.split("\n")[0]})`);
}

/**
 * The limit on edits to old messages comes as a 429, whose code discord.js discards. It is caught
 * here, because new cards must not wait for it as they would for an ordinary rate limit.
 */
async function fetchOrBusy(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  if (response.status !== 429) return response;
  const json = response
    .clone()
    .json()
    .catch(() => ({}));
  const { code, retry_after = 0 } = (await json) as Record<string, number>;
  if (code !== TOO_MANY_OLD_EDITS) return response;
  const problem =
    "Discord limits edits to messages over an hour old, so some cards change late";
  throw new PlatformError("busy", problem, {
    retryAfter: retry_after * SECOND,
  });
}

function restOptions({ apiUrl }: DiscordSettings): Partial<RESTOptions> {
  return {
    ...(apiUrl && { api: apiUrl.replace(/(\/v10)?\/*$/, "") }),
    timeout: 10 * SECOND,
    // This must use the global fetch: with its own undici, discord.js crashes on an upload once Bolt is loaded.
    makeRequest: fetchOrBusy as unknown as RESTOptions["makeRequest"],
  };
}

/** A client for the gateway. It can also make requests without logging in. */
export function discordClient(settings: DiscordSettings): Client {
  const client = new Client({
    intents: [GatewayIntentBits.Guilds],
    rest: restOptions(settings),
  });
  client.rest.setToken(settings.token);
  return client;
}

export type DiscordApi = ReturnType<typeof discordApi>;

/**
 * Makes requests that throw PlatformErrors. None is retried, since a repeated post can become a
 * second card. Only a rate limit shorter than `maxWaitMs` is waited out.
 */
export function discordApi(settings: DiscordSettings, maxWaitMs = 3 * SECOND) {
  const rest = new REST({
    ...restOptions(settings),
    retries: 0,
    rejectOnRateLimit: ({ retryAfter }) => retryAfter >= maxWaitMs,
  });
  const request =
    (method: "get" | "post" | "patch") =>
    async <Body>(route: RouteLike, data?: RequestData): Promise<Body> => {
      // The client forgets its token after a 401.
      rest.setToken(settings.token);
      try {
        return (await rest[method](route, data)) as Body;
      } catch (error) {
        throw toPlatformError(error);
      }
    };
  return {
    get: request("get"),
    post: request("post"),
    patch: request("patch"),
  };
}
