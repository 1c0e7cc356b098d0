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
import { type ErrorTable, platformErrors } from "../chat/errors.ts";

export type SlackSettings = {
  botToken: string;
  appToken: string;
  apiUrl?: string;
};

const BAD_TOKEN =
  "invalid_auth|not_authed|token_revoked|token_expired|account_inactive|not_allowed_token_type";

export const scopeFix = (scopes: string) =>
  `Add ${scopes} under OAuth & Permissions > Bot Token Scopes, then reinstall the app.`;

export const ERRORS: ErrorTable = {
  title: "Slack",
  token: {
    variable: "SLACK_BOT_TOKEN",
    refusedWith: new RegExp(`^(${BAD_TOKEN})$`),
    fix: "Copy the Bot User OAuth Token (xoxb-…) from the app's Install App page.",
  },
  kinds: [
    ["limited", /rate_?limited|message_limit_exceeded/],
    [
      "unsure",
      /fatal_error|internal_error|service_unavailable|request_timeout/,
    ],
    ["gone", /message_not_found/],
    ["frozen", /cant_update_message|edit_window_closed|is_inactive/],
    ["content", /invalid_blocks|msg_(blocks_)?too_long|block_mismatch|no_text/],
  ],
  fixes: {
    not_in_channel: "Type /invite @desk in that channel.",
    channel_not_found:
      "Check the id in the team file. If the channel is private, type /invite @desk there.",
    is_archived: "Unarchive the channel, or name another in the team file.",
    missing_scope: scopeFix("the scope that `desk doctor` names"),
    messages_tab_disabled:
      "Turn on the Messages tab under App Home in the app's settings.",
    "^user_":
      "Check the person's Slack id in the team file, or run `desk init --slack --pair --person NAME`.",
    no_such_subteam: "Check the user group's id in the team file.",
    plan_upgrade_required:
      "User groups need a paid Slack plan. List the group's people in the team file instead.",
  },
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
      const errors = platformErrors(this.#errors);
      if (error instanceof WebAPIRateLimitedError)
        throw errors.rateLimited(error.retryAfter * SECOND);
      if (!(error instanceof WebAPIPlatformError))
        throw errors.unanswered(messageOf(error));
      const data = error.data as { error: string; needed?: string };
      throw errors.answered(data.error, data.needed && scopeFix(data.needed));
    }
  }
}

/** Asks for a socket's address but does not connect, which would take presses away from the service. */
export function checkAppToken(settings: SlackSettings): Promise<unknown> {
  const client = new SlackClient(settings, APP_TOKEN_ERRORS, settings.appToken);
  return client.apps.connections.open();
}
