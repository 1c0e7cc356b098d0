import {
  type Logger,
  LogLevel,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebClient,
  type WebClientOptions,
} from "@slack/web-api";
import { messageOf } from "../../src/refusal.ts";
import { SECOND } from "../../src/time/duration.ts";
import {
  answerError,
  type ErrorTable,
  noAnswerError,
  rateLimitError,
} from "../chat/errors.ts";

export type SlackSettings = {
  botToken: string;
  appToken: string;
  apiUrl?: string;
};

const BAD_TOKEN =
  "invalid_auth|not_authed|token_revoked|token_expired|account_inactive|not_allowed_token_type";

export const SCOPE_FIX =
  "Add it under OAuth & Permissions > Bot Token Scopes, then reinstall the app.";

export const ERRORS: ErrorTable = {
  title: "Slack",
  token: {
    variable: "SLACK_BOT_TOKEN",
    refusedWith: new RegExp(`^(${BAD_TOKEN})$`),
    fix: "Copy the Bot User OAuth Token (xoxb-…) from the app's Install App page.",
  },
  known: [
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
    [/^not_in_channel$/, "refused", "Type /invite @desk in that channel."],
    [
      /^channel_not_found$/,
      "refused",
      "Check the id in the team file. If the channel is private, type /invite @desk there.",
    ],
    [
      /^is_archived$/,
      "refused",
      "Unarchive the channel, or name another in the team file.",
    ],
    [
      /^missing_scope$/,
      "refused",
      `\`desk doctor\` names the scope. ${SCOPE_FIX}`,
    ],
    [
      /^messages_tab_disabled$/,
      "refused",
      "Turn on the Messages tab under App Home in the app's settings.",
    ],
    [
      /^user_/,
      "refused",
      "Check the person's Slack id in the team file, or run `desk init --slack --pair --person NAME`.",
    ],
    [
      /^no_such_subteam$/,
      "refused",
      "Check the user group's id in the team file.",
    ],
    [
      /^plan_upgrade_required$/,
      "refused",
      "User groups need a paid Slack plan. List the group's people in the team file instead.",
    ],
  ],
};

const APP_TOKEN_ERRORS: ErrorTable = {
  ...ERRORS,
  token: {
    variable: "SLACK_APP_TOKEN",
    refusedWith: new RegExp(`^(${BAD_TOKEN}|missing_scope)$`),
    fix: "Under Basic Information > App-Level Tokens, make a token (xapp-…) with the scope connections:write.",
  },
};

/** Slack's libraries would log whole payloads. Every failure also reaches us as an error. */
export const silentLogger: Logger = {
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
 * stall every method. Each client needs its own copy of the options, as the libraries change them.
 */
export function clientOptions({ apiUrl }: SlackSettings): WebClientOptions {
  return {
    slackApiUrl: apiUrl?.replace(/\/*$/, "/"),
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: 10 * SECOND,
    logger: silentLogger,
  };
}

export function socketOptions(settings: SlackSettings) {
  return {
    appToken: settings.appToken,
    logger: silentLogger,
    installerOptions: { clientOptions: clientOptions(settings) },
  };
}

/** A WebClient whose methods throw PlatformErrors. */
export class SlackClient extends WebClient {
  readonly #errors: ErrorTable;

  constructor(
    settings: SlackSettings,
    errors = ERRORS,
    token = settings.botToken,
  ) {
    super(token, clientOptions(settings));
    this.#errors = errors;
  }

  override async apiCall(method: string, options?: Record<string, unknown>) {
    try {
      return await super.apiCall(method, options);
    } catch (error) {
      if (error instanceof WebAPIRateLimitedError)
        throw rateLimitError(this.#errors, error.retryAfter * SECOND);
      if (error instanceof WebAPIPlatformError)
        throw answerError(this.#errors, error.data.error);
      throw noAnswerError(this.#errors, messageOf(error));
    }
  }
}

/** Asks for a socket's address but does not connect, which would take presses away from the service. */
export function checkAppToken(settings: SlackSettings): Promise<unknown> {
  const client = new SlackClient(settings, APP_TOKEN_ERRORS, settings.appToken);
  return client.apps.connections.open();
}
