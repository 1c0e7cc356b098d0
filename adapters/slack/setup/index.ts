import {
  type Check,
  failed,
  passed,
  warned,
} from "../../../src/config/check.ts";
import { messageOf } from "../../../src/refusal.ts";
import type { PlatformSetup } from "../../chat/setup.ts";
import { GROUP_FIXES } from "../groups.ts";
import { codeOf, type SlackSettings, webClient } from "../web-api.ts";
import { SCOPES } from "./manifest.ts";
import { pair } from "./pair.ts";

const BOT_TOKEN_FIX =
  "Copy the Bot User OAuth Token (xoxb-…) from the app's Install App page into SLACK_BOT_TOKEN.";
const APP_TOKEN_FIX =
  "Under Basic Information > App-Level Tokens, make a token (xapp-…) with the scope connections:write, for SLACK_APP_TOKEN.";
const SCOPE_FIX =
  "Add what is missing under OAuth & Permissions > Bot Token Scopes, then reinstall the app.";
const INVITE_FIX = "Type /invite @desk in that channel.";

const CHANNEL_FIXES: Record<string, string> = {
  not_in_channel: INVITE_FIX,
  channel_not_found: `Check the id in the team file. If the channel is private: ${INVITE_FIX}`,
  is_archived: "Unarchive it, or name another channel in the team file.",
  missing_scope: SCOPE_FIX,
};

function failure(
  name: string,
  error: unknown,
  fixFor: (code: string) => string,
): Check {
  const code = codeOf(error);
  if (code) return failed(name, `Slack answers ${code}`, fixFor(code));
  return failed(
    name,
    `no answer from Slack (${messageOf(error)})`,
    "Check the network, and SLACK_API_URL if it is set, then try again.",
  );
}

function scopeCheck(granted: string[]): Check {
  const missing = SCOPES.filter((scope) => !granted.includes(scope));
  return missing.length === 0
    ? passed("Slack scopes", "all granted")
    : failed("Slack scopes", `missing ${missing.join(", ")}`, SCOPE_FIX);
}

export function slackSetup(settings: SlackSettings): PlatformSetup {
  const bot = webClient(settings);

  async function checkBotToken(): Promise<Check[]> {
    const name = "Slack bot token";
    try {
      const { user, team, bot_id, response_metadata } = await bot.auth.test();
      if (!bot_id) return [failed(name, "is not a bot's token", BOT_TOKEN_FIX)];
      return [
        passed(name, `@${user} in ${team}`),
        scopeCheck(response_metadata?.scopes ?? []),
      ];
    } catch (error) {
      return [failure(name, error, () => BOT_TOKEN_FIX)];
    }
  }

  /** Asks for a socket's address without dialling it, which would draw clicks away from the service. */
  async function checkAppToken(): Promise<Check> {
    const name = "Slack app token";
    try {
      const app = webClient(settings, settings.appToken);
      await app.apps.connections.open();
      return passed(name, "can open Socket Mode");
    } catch (error) {
      return failure(name, error, () => APP_TOKEN_FIX);
    }
  }

  return {
    checkApp: async () =>
      (await Promise.all([checkBotToken(), checkAppToken()])).flat(),

    async checkChannel(channelName, channel) {
      const name = `Slack channel ${channelName}`;
      try {
        // Reading one message proves membership without the scopes that listing channels needs.
        await bot.conversations.history({ channel, limit: 1 });
        return passed(name, `the bot is in ${channel}`);
      } catch (error) {
        return failure(
          `${name} (${channel})`,
          error,
          (code) => CHANNEL_FIXES[code] ?? INVITE_FIX,
        );
      }
    },

    async checkPerson(person, users) {
      const name = `Slack id of ${person}`;
      try {
        await bot.conversations.open({ users });
        return passed(name, users);
      } catch (error) {
        return failure(name, error, (code) =>
          code === "missing_scope"
            ? SCOPE_FIX
            : `Have them pair again: desk init --slack --pair --person ${person}`,
        );
      }
    },

    async checkGroup(group, usergroup) {
      const name = `Slack group ${group}`;
      try {
        const { users = [] } = await bot.usergroups.users.list({ usergroup });
        return users.length > 0
          ? passed(
              name,
              `${users.length} in ${usergroup}; whoever can edit it can approve`,
            )
          : warned(name, `${usergroup} is empty`, "Add people to it in Slack.");
      } catch (error) {
        return failure(
          name,
          error,
          (code) => GROUP_FIXES[code] ?? "Check the user group in Slack.",
        );
      }
    },

    pair: (request) => pair(settings, request),
  };
}
