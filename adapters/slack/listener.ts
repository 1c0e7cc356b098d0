import { App, SocketModeReceiver } from "@slack/bolt";
import type { AuthTestResponse } from "@slack/web-api";
import type { Context } from "../../src/operations/context.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import { type Listener, ListenerTasks, waitBriefly } from "../chat/listener.ts";
import type { Conversation } from "../chat/replies.ts";
import {
  clientOptions,
  SlackClient,
  type SlackSettings,
  silentLogger,
  socketOptions,
} from "./api.ts";
import { Home } from "./home.ts";
import { handleInteractions, type Sender } from "./interactions.ts";

export { checkAppToken as checkToken } from "./api.ts";

export function listen(
  settings: SlackSettings,
  conversation: Conversation,
  context: Context,
): Listener {
  const tasks = new ListenerTasks("Slack", context.log);
  const receiver = new SocketModeReceiver(socketOptions(settings));
  const client = new SlackClient(settings);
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
    logger: silentLogger,
    convoStore: false,
  });
  app.use(({ next }) => tasks.handle(next()));
  app.error((error) => tasks.handle(Promise.reject(error)));

  // In an Enterprise Grid, Slack may name any of a person's workspaces, so the Grid's id counts too.
  function actorOf({ user, workspace, grid }: Sender): ChatActor {
    const listed = context.config.team.idLists.get("slack_workspaces") ?? [];
    const allowed = [bot?.team_id, bot?.enterprise_id, ...listed];
    const theirs = [workspace ?? bot?.team_id, grid];
    const outsider = !theirs.some((id) => id && allowed.includes(id));
    return { surface: "slack", chatId: user, outsider };
  }
  const home = new Home(client, conversation, context);
  handleInteractions(app, client, conversation, actorOf, home);
  app.event("app_home_opened", async ({ event, body }) => {
    // The event also comes for the Messages tab.
    if (event.tab !== "home") return;
    const sender = { workspace: body.team_id, grid: body.enterprise_id };
    await home.open(actorOf({ ...sender, user: event.user }));
  });

  // The socket reconnects by calling its own `start`, where a failure is an unhandled rejection and
  // is never retried. So `start` is replaced with one that retries until it succeeds.
  const socket = receiver.client;
  const startOnce = socket.start.bind(socket);
  async function connect() {
    bot ??= await client.auth.test();
    tasks.signal.throwIfAborted();
    return startOnce();
  }
  socket.start = async () =>
    (await tasks.retry("connect to Slack", connect)) ?? { ok: false };
  void socket.start();

  return {
    isConnected: () => socket.websocket?.isActive() ?? false,
    async stop() {
      await Promise.all([tasks.stop(), waitBriefly(home.stop())]);
      await app.stop();
    },
  };
}
