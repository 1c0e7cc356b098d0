import { type EventEmitter, once } from "node:events";
import { SocketModeReceiver } from "@slack/bolt";
import { type Check, failed, passed, warned } from "../../src/config/check.ts";
import { type PairingSession, typeInChannel } from "../chat/pairing.ts";
import { failedRequest, type PlatformSetup } from "../chat/setup.ts";
import {
  checkAppToken,
  ERRORS,
  SlackClient,
  type SlackSettings,
  scopeFix,
  socketOptions,
} from "./api.ts";
import { SCOPES } from "./manifest.ts";

const ALREADY_CONNECTED =
  "Something else is connected as this Slack app, most likely `desk start`. Stop it while you pair. Or type /desk in Slack, which tells a newcomer their id, and give that with --slack-user.";

async function checkBotToken(bot: SlackClient): Promise<Check[]> {
  const label = "Slack bot token";
  try {
    const { user, team, bot_id, response_metadata } = await bot.auth.test();
    if (!bot_id)
      return [
        failed(label, "SLACK_BOT_TOKEN is not a bot's token", ERRORS.token.fix),
      ];
    const missing = SCOPES.filter(
      (scope) => !response_metadata?.scopes?.includes(scope),
    );
    return [
      passed(label, `@${user} in ${team}`),
      missing.length === 0
        ? passed("Slack scopes", "all granted")
        : failed(
            "Slack scopes",
            `missing ${missing.join(", ")}`,
            scopeFix(missing.join(", ")),
          ),
    ];
  } catch (error) {
    return [failedRequest(label, error, ERRORS.token.fix)];
  }
}

/** Listens over Socket Mode for `/desk pair CODE`. */
async function listenForPairing(
  settings: SlackSettings,
  { code, signal, onListening, onCommand }: PairingSession,
) {
  const { client } = new SocketModeReceiver({
    ...socketOptions(settings),
    autoReconnectEnabled: false,
  });
  client.on("slash_commands", ({ body, ack }) => {
    const isDm = /^(directmessage|mpdm-)/.test(body.channel_name);
    const sender = {
      user: body.user_id,
      channel: isDm ? undefined : body.channel_id,
    };
    void onCommand(body.text, sender, (text) => ack({ text }));
  });
  let connections = 1;
  client.once("ws_message", (hello: string) => {
    connections = JSON.parse(hello).num_connections ?? 1;
  });
  try {
    await client.start();
    // Slack gives each press to any one connection, so this one would take some of the service's.
    if (connections > 1) throw new Error(ALREADY_CONNECTED);
    onListening(typeInChannel("Slack", "/invite @desk", `/desk pair ${code}`));
    await once(client as unknown as EventEmitter, "disconnected", { signal });
    throw new Error("Slack closed the connection. Run this again.");
  } finally {
    await client.disconnect();
  }
}

export function slackSetup(settings: SlackSettings): PlatformSetup {
  const bot = new SlackClient(settings);
  return {
    title: "Slack",
    async checkApp() {
      const label = "Slack app token";
      const appCheck = checkAppToken(settings).then(
        () => passed(label, "can open Socket Mode"),
        (error) => failedRequest(label, error, "Check SLACK_APP_TOKEN."),
      );
      return [...(await checkBotToken(bot)), await appCheck];
    },
    idChecks: {
      async channel(label, channel) {
        // Reading one message proves membership, without the scopes that listing channels needs.
        await bot.conversations.history({ channel, limit: 1 });
        return passed(label, `the bot is in ${channel}`);
      },
      async person(label, id) {
        await bot.conversations.open({ users: id });
        return passed(label, id);
      },
      async group(label, id) {
        const group = await bot.usergroups.users.list({ usergroup: id });
        const size = group.users?.length ?? 0;
        if (size === 0)
          return warned(label, `${id} is empty`, "Add people to it in Slack.");
        return passed(
          label,
          `${size} in ${id}; whoever can edit it can approve`,
        );
      },
    },
    listenForPairing: (session) => listenForPairing(settings, session),
  };
}
