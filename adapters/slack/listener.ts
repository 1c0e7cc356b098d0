import { App, SocketModeReceiver } from "@slack/bolt";
import type { Logger } from "pino";
import { messageOf, Refusal } from "../../src/refusal.ts";
import { type Conversation, type Listener, persist } from "../chat/listener.ts";
import { handleInteractions } from "./interactions.ts";
import {
  BAD_TOKEN,
  clientOptions,
  codeOf,
  type SlackSettings,
  silence,
  webClient,
} from "./web-api.ts";

/** Refuses a wrong app token. Any other failure is left to the listener, which keeps trying. */
export async function checkAppToken(settings: SlackSettings): Promise<void> {
  await webClient(settings, settings.appToken)
    .apps.connections.open()
    .catch((error) => {
      const code = codeOf(error) ?? "";
      if (!BAD_TOKEN.test(code) && code !== "missing_scope") return;
      throw new Refusal(
        "invalid",
        `Slack refused SLACK_APP_TOKEN (${code}). Make an app-level token with connections:write on the app's Basic Information page; it starts with xapp-.`,
      );
    });
}

export function listenToSlack(
  settings: SlackSettings,
  conversation: Conversation,
  friendlyWorkspaces: () => string[],
  log: Logger,
): Listener {
  const stopping = new AbortController();
  const receiver = new SocketModeReceiver({
    appToken: settings.appToken,
    logger: silence,
    installerOptions: { clientOptions: clientOptions(settings) },
  });
  const app = new App({
    receiver,
    token: settings.botToken,
    clientOptions: clientOptions(settings),
    logger: silence,
    tokenVerificationEnabled: false,
    convoStore: false,
  });
  app.error(async (error) =>
    log.warn(`Could not answer in Slack: ${messageOf(error)}`),
  );

  let home: string | undefined;
  handleInteractions(app, conversation, (chatId, workspace = home) => ({
    surface: "slack",
    chatId,
    outsider:
      workspace !== home && !friendlyWorkspaces().includes(workspace ?? ""),
  }));

  // The client reconnects through its own `start`, and a failure there is an unhandled rejection
  // with no second try. So `start` is replaced with one that does not fail.
  const socket = receiver.client;
  const connect = socket.start.bind(socket);
  async function attempt() {
    home ??= (await app.client.auth.test()).team_id;
    stopping.signal.throwIfAborted();
    return connect();
  }
  const warn = (error: unknown) =>
    log.warn(
      `Cannot connect to Slack, and will try again: ${messageOf(error)}`,
    );
  socket.start = async () =>
    (await persist(attempt, stopping.signal, warn)) ?? { ok: false };
  void socket.start();

  return {
    isConnected: () => socket.websocket?.isActive() ?? false,
    async stop() {
      stopping.abort();
      await app.stop();
    },
  };
}
