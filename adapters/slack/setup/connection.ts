import { type Logger, LogLevel, type WebClientOptions } from "@slack/web-api";
import type { Settings } from "../../../src/config/settings.ts";

export type SlackSettings = NonNullable<Settings["slack"]>;

const ignore = () => {};

/** Each failure is reported as a check, so Slack's own log would only repeat it. */
export const silent: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

/** Someone is waiting at a terminal, and by default the client retries for half an hour. */
export function impatient({ apiUrl }: SlackSettings): WebClientOptions {
  return {
    slackApiUrl: apiUrl,
    logger: silent,
    timeout: 10_000,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  };
}
