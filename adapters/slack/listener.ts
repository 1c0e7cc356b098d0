import { App, SocketModeReceiver } from "@slack/bolt";
import type { AuthTestResponse } from "@slack/web-api";
import type { Context } from "../../src/operations/context.ts";
import { messageOf, Refusal } from "../../src/refusal.ts";
import { Underway } from "../chat/acknowledging.ts";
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
export async function checkToken(settings: SlackSettings): Promise<void> {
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

export function listen(
  settings: SlackSettings,
  conversation: Conversation,
  context: Context,
): Listener {
  const { log } = context;
  const stopping = new AbortController();
  const receiver = new SocketModeReceiver({
    appToken: settings.appToken,
    logger: silence,
    installerOptions: { clientOptions: clientOptions(settings) },
  });
  const client = webClient(settings);
  let bot: AuthTestResponse | undefined;
  const app = new App({
    receiver,
    // Given only a token, Bolt calls auth.test before each press, and drops the press if that fails.
    authorize: async () => ({
      botToken: settings.botToken,
      botId: bot?.bot_id,
      botUserId: bot?.user_id,
    }),
    clientOptions: clientOptions(settings),
    logger: silence,
    convoStore: false,
  });
  const underway = new Underway();
  app.use(({ next }) => underway.add(next()));
  app.error(async (error) =>
    log.warn(`Could not answer in Slack: ${messageOf(error)}`),
  );

  // In an Enterprise Grid a person's workspace is any one of theirs, whichever they pressed in.
  handleInteractions(app, client, conversation, (chatId, workspace, grid) => {
    const friendly = context.config.team.idLists.get("slack_workspaces") ?? [];
    const known = [bot?.team_id, bot?.enterprise_id, ...friendly];
    const theirs = [workspace ?? bot?.team_id, grid];
    const outsider = !theirs.some((id) => id && known.includes(id));
    return { surface: "slack", chatId, outsider };
  });

  // The client reconnects through its own `start`, and a failure there is an unhandled rejection
  // with no second try. So `start` is replaced with one that does not fail.
  const socket = receiver.client;
  const connect = socket.start.bind(socket);
  async function attempt() {
    bot ??= await client.auth.test();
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
      await underway.finish();
      await app.stop();
    },
  };
}
