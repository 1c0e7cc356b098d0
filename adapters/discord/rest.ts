import { DiscordAPIError, RateLimitError, type RESTOptions } from "discord.js";
import {
  DeliveryError,
  type DeliveryTrouble,
} from "../../src/cards/platform.ts";
import type { Settings } from "../../src/config/settings.ts";
import { messageOf } from "../../src/refusal.ts";
import { formatDuration, MINUTE, SECOND } from "../../src/time/duration.ts";

export type DiscordSettings = NonNullable<Settings["discord"]>;

export function restOptions({ apiUrl }: DiscordSettings): Partial<RESTOptions> {
  return {
    ...(apiUrl && { api: apiUrl.replace(/(\/v10)?\/*$/, "") }),
    timeout: 10 * SECOND,
    // With its own undici, discord.js crashes on an upload once Bolt has loaded a newer one.
    makeRequest: fetch as unknown as RESTOptions["makeRequest"],
  };
}

const INVITE =
  "Let the bot view the channel, send messages and read its history.";

const KNOWN: Record<string, [DeliveryTrouble, string?]> = {
  10003: ["refused", "Check the channel's id in the team file."],
  10008: ["gone"],
  10013: ["refused", "Check the person's Discord id in the team file."],
  20028: ["limited"],
  30046: ["frozen"],
  40003: ["limited"],
  40005: ["content"],
  50001: ["refused", INVITE],
  50006: ["content"],
  50007: [
    "refused",
    "They must allow direct messages from the server's members.",
  ],
  50013: ["refused", INVITE],
  50035: ["content"],
  50278: ["refused", "They must join a server that the bot is in."],
  200000: ["content"],
};

export function isBadToken(error: unknown): boolean {
  return error instanceof DiscordAPIError && error.status === 401;
}

export function deliveryError(error: unknown): DeliveryError {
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
