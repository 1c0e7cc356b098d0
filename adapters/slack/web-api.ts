import {
  type Logger,
  LogLevel,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
  type WebClientOptions,
} from "@slack/web-api";
import {
  DeliveryError,
  type DeliveryErrorKind,
} from "../../src/cards/platform.ts";
import { messageOf } from "../../src/refusal.ts";
import { SECOND } from "../../src/time/duration.ts";

export type SlackSettings = {
  botToken: string;
  appToken: string;
  apiUrl?: string;
};

/** Slack's libraries write whole payloads to the console. Each failure reaches us as an error anyway. */
export const silence: Logger = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setName() {},
  setLevel() {},
  getLevel: () => LogLevel.ERROR,
};

/**
 * By default a client repeats a post whose answer was lost, waits for ever, and lets one rate limit
 * stall every method. Each client needs an object of its own, as the libraries write to it.
 */
export function clientOptions({ apiUrl }: SlackSettings): WebClientOptions {
  return {
    slackApiUrl: apiUrl?.replace(/\/*$/, "/"),
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: 10 * SECOND,
    logger: silence,
  };
}

export function webClient(
  settings: SlackSettings,
  token = settings.botToken,
): WebClient {
  return new WebClient(token, clientOptions(settings));
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof WebAPIPlatformError ? error.data.error : undefined;
}

export const BAD_TOKEN =
  /^(invalid_auth|not_authed|token_(revoked|expired)|account_inactive|not_allowed_token_type)$/;

const TROUBLES: [RegExp, DeliveryErrorKind][] = [
  [/^(rate_?limited|message_limit_exceeded)$/, "limited"],
  [
    /^(fatal_error|internal_error|service_unavailable|request_timeout)$/,
    "unsure",
  ],
  [/^message_not_found$/, "gone"],
  [/^(cant_update_message|edit_window_closed|is_inactive)$/, "frozen"],
  [
    /^(invalid_blocks|msg_(blocks_)?too_long|block_mismatch|no_text)/,
    "content",
  ],
];

const FIXES: [RegExp, string][] = [
  [/^not_in_channel$/, "Invite the bot to the channel with /invite."],
  [
    /^channel_not_found$/,
    "Check the id in the team file, and invite the bot if the channel is private.",
  ],
  [/^is_archived$/, "Unarchive the channel, or name another in the team file."],
  [/^missing_scope$/, "`desk doctor` names the scope to add."],
  [
    /^messages_tab_disabled$/,
    "Turn on the Messages tab under App Home in the app's settings.",
  ],
  [/^user_/, "Check the person's Slack id in the team file."],
  [BAD_TOKEN, "Set a working SLACK_BOT_TOKEN and start again."],
];

export function deliveryError(error: unknown): DeliveryError {
  if (error instanceof WebAPIRateLimitedError) {
    return new DeliveryError(
      "limited",
      "Slack asks us to slow down.",
      error.retryAfter * SECOND,
    );
  }
  const code = codeOf(error);
  if (code === undefined) {
    return new DeliveryError(
      "unsure",
      `Slack did not answer properly (${messageOf(error)}).`,
    );
  }
  const trouble =
    TROUBLES.find(([codes]) => codes.test(code))?.[1] ?? "refused";
  const fix = FIXES.find(([codes]) => codes.test(code))?.[1] ?? "";
  return new DeliveryError(trouble, `Slack answered ${code}. ${fix}`.trim());
}
