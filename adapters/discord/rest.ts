import {
  DiscordAPIError,
  RateLimitError,
  RESTJSONErrorCodes,
  type RESTOptions,
} from "discord.js";
import {
  DeliveryError,
  type DeliveryErrorKind,
} from "../../src/cards/platform.ts";
import { messageOf } from "../../src/refusal.ts";
import { formatDuration, MINUTE, SECOND } from "../../src/time/duration.ts";

export type DiscordSettings = { token: string; apiUrl?: string };

export function restOptions({ apiUrl }: DiscordSettings): Partial<RESTOptions> {
  return {
    ...(apiUrl && { api: apiUrl.replace(/(\/v10)?\/*$/, "") }),
    timeout: 10 * SECOND,
    // With its own undici, discord.js crashes on an upload once Bolt has loaded a newer one.
    makeRequest: fetch as unknown as RESTOptions["makeRequest"],
  };
}

/** The limit on edits to old messages comes as a 429, whose code discord.js drops. New cards must not wait for it. */
export const fetchForDelivery = (async (url: string, init: RequestInit) => {
  const response = await fetch(url, init);
  if (response.status !== 429) return response;
  const { code, retry_after = 0 } = (await response
    .clone()
    .json()
    .catch(() => ({}))) as { code?: number; retry_after?: number };
  if (
    code !==
    RESTJSONErrorCodes.MaximumNumberOfEditsToMessagesOlderThanOneHourReached
  )
    return response;
  throw new DeliveryError(
    "busy",
    "Discord limits edits to messages over an hour old, so some cards change late.",
    retry_after * SECOND,
  );
}) as unknown as RESTOptions["makeRequest"];

const INVITE =
  "Let the bot view the channel, send messages and read its history. A thread needs Send Messages in Threads.";
const UNLOCK = "Unlock the thread, or name another channel in the team file.";

const KNOWN: Record<string, [DeliveryErrorKind, string?]> = {
  10003: ["refused", "Check the channel's id in the team file."],
  10008: ["gone"],
  10013: ["refused", "Check the person's Discord id in the team file."],
  20028: ["limited"],
  30046: ["busy"],
  40003: ["limited"],
  40005: ["content"],
  50001: ["refused", INVITE],
  50006: ["content"],
  50007: [
    "refused",
    "They must allow direct messages from the server's members.",
  ],
  50008: ["refused", "Name a text channel or a thread in the team file."],
  50013: ["refused", INVITE],
  50035: ["content"],
  50083: ["refused", UNLOCK],
  50278: ["refused", "They must join a server that the bot is in."],
  160005: ["refused", UNLOCK],
  200000: ["content"],
  240000: ["content"],
};

export function isBadToken(error: unknown): boolean {
  return error instanceof DiscordAPIError && error.status === 401;
}

export function deliveryError(error: unknown): DeliveryError {
  if (error instanceof DeliveryError) return error;
  if (error instanceof RateLimitError) {
    // Slow mode can close one channel for hours, and the other channels must not wait with it.
    if (!error.global && error.retryAfter > MINUTE) {
      const wait = formatDuration(error.retryAfter);
      return new DeliveryError(
        "refused",
        `Discord takes nothing more there for ${wait}. Turn off slow mode if it is on.`,
      );
    }
    return new DeliveryError(
      "limited",
      "Discord asks us to slow down.",
      error.retryAfter,
    );
  }
  if (!(error instanceof DiscordAPIError)) {
    return new DeliveryError(
      "unsure",
      `Discord did not answer properly (${messageOf(error)}).`,
    );
  }
  const [trouble, known = ""] = KNOWN[error.code] ?? ["refused"];
  const fix = isBadToken(error)
    ? "Set a working DISCORD_TOKEN and start again."
    : known;
  const said = error.message.split("\n")[0];
  return new DeliveryError(
    trouble,
    `Discord answered ${error.code} (${said}). ${fix}`.trim(),
  );
}
