import { type EventEmitter, once } from "node:events";
import { SocketModeReceiver } from "@slack/bolt";
import { failed, passed, warned } from "../../src/config/check.ts";
import { messageOf } from "../../src/refusal.ts";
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

/** It tries the bot's own tab, so that nobody's desk is replaced. Any other failure says nothing of the setting. */
async function checkHomeTab(bot: SlackClient, user_id: string) {
  const view = {
    type: "home" as const,
    blocks: [{ type: "divider" as const }],
  };
  const failure = await bot.views
    .publish({ user_id, view })
    .then(() => "", messageOf);
  if (!failure.includes("not_enabled")) return [];
  const fix =
    "To show each person's desk there, turn on the Home tab under App Home, and add the bot event app_home_opened under Event Subscriptions.";
  return [warned("Slack Home tab", "is off", fix)];
}

async function checkBotToken(bot: SlackClient, label: string) {
  const {
    user,
    user_id = "",
    team,
    bot_id,
    response_metadata,
  } = await bot.auth.test();
  const found = "SLACK_BOT_TOKEN is not a bot's token";
  if (!bot_id) return [failed(label, found, ERRORS.token.fix)];
  const granted = response_metadata?.scopes ?? [];
  const missing = SCOPES.filter((one) => !granted.includes(one)).join(", ");
  const scopes = missing
    ? failed("Slack scopes", `missing ${missing}`, scopeFix(missing))
    : passed("Slack scopes", "all granted");
  return [
    passed(label, `@${user} in ${team}`),
    scopes,
    ...(await checkHomeTab(bot, user_id)),
  ];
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
      const [botLabel, appLabel] = ["Slack bot token", "Slack app token"];
      const botChecks = checkBotToken(bot, botLabel).catch((error) => [
        failedRequest(botLabel, error, ERRORS.token.fix),
      ]);
      const appCheck = checkAppToken(settings).then(
        () => passed(appLabel, "can open Socket Mode"),
        (error) => failedRequest(appLabel, error, "Check SLACK_APP_TOKEN."),
      );
      return [...(await botChecks), await appCheck];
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
        const found = `${size} in ${id}; whoever can edit it can approve`;
        return passed(label, found);
      },
    },
    listenForPairing: (session) => listenForPairing(settings, session),
  };
}
