// Starts the chat platforms: clients that post cards, and listeners that receive presses.
import pTimeout from "p-timeout";
import type { ChatAdapter } from "../../adapters/chat/adapter.ts";
import { PlatformError } from "../../adapters/chat/errors.ts";
import type { Listener } from "../../adapters/chat/listener.ts";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import type { Platform } from "../../src/cards/platform.ts";
import type { Settings } from "../../src/config/settings.ts";
import type { Context, Sockets } from "../../src/operations/context.ts";
import {
  MARK_EVERY,
  markConnected,
  markDisconnected,
} from "../../src/operations/schedule/presence.ts";
import { messageOf, Refusal } from "../../src/refusal.ts";
import { SECOND } from "../../src/time/duration.ts";
import { runPeriodically } from "../../src/time/periodic.ts";

const TOKEN_CHECK_TIMEOUT_MS = 3 * SECOND;
const CONNECTION_CHECK_MS = 200;

export interface Chat {
  platform: Platform;
  /** Only in a process with the `chat` role. */
  listen?(): Listener;
}

/** Only a wrong token stops the start. A platform that is slow or away does not. */
async function refuseBadToken(
  { log }: Context,
  check: Promise<unknown>,
): Promise<void> {
  try {
    await pTimeout(check, {
      milliseconds: TOKEN_CHECK_TIMEOUT_MS,
      message: false,
    });
  } catch (error) {
    if (error instanceof PlatformError && error.details.isBadToken)
      throw new Refusal("invalid", error.message);
    log.warn(`Starting anyway: ${messageOf(error)}`);
  }
}

/** Loads each platform whose tokens are set, and tries them. */
export function openChats(
  context: Context,
  { chat }: Settings,
  listens: boolean,
): Promise<Chat[]> {
  async function open(adapter: ChatAdapter): Promise<Chat> {
    const settings = chat[adapter.name];
    const platform = await adapter.loadPlatform(settings);
    const listener = listens ? await adapter.loadListener() : undefined;
    const checks = [platform.check(), listener?.checkToken?.(settings)];
    await Promise.all(checks.map((one) => one && refuseBadToken(context, one)));
    if (!listener) return { platform };
    const { conversationWith } = await import(
      "../../adapters/chat/conversation.ts"
    );
    const conversation = conversationWith(context, platform.fullness);
    const listen = () => listener.listen(settings, conversation, context);
    return { platform, listen };
  }
  return Promise.all(PLATFORMS.filter(({ name }) => chat[name]).map(open));
}

/** Records in Redis whether the listener is connected: at each change, and regularly while it is. */
function reportConnection(context: Context, name: string, listener: Listener) {
  const { log } = context;
  const onError = (err: unknown) =>
    log.debug({ err }, "cannot record the connection");
  const record = (isConnected: boolean) =>
    (isConnected ? markConnected : markDisconnected)(context, name).catch(
      onError,
    );
  let wasConnected = false;
  let recordedAt = 0;

  function check() {
    const isConnected = listener.isConnected();
    const hasChanged = isConnected !== wasConnected;
    const isDue =
      isConnected && Math.abs(context.now() - recordedAt) >= MARK_EVERY;
    if (!hasChanged && !isDue) return;
    if (!isConnected) log.warn(`lost the connection to ${name}`);
    else if (hasChanged) log.info(`connected to ${name}`);
    wasConnected = isConnected;
    recordedAt = context.now();
    void record(isConnected);
  }

  // A process that was killed may have left a record that says it is connected.
  void record(false);
  const checks = runPeriodically(CONNECTION_CHECK_MS, check, onError);
  return () => checks.stop().then(() => record(false));
}

/** Starts each platform's listener, and gives the function that stops them. */
export function startListening(
  context: Context,
  chats: Chat[],
  sockets: Sockets,
) {
  const stops = chats.flatMap(({ platform: { name }, listen }) => {
    if (!listen) return [];
    const listener = listen();
    sockets.set(name, listener);
    return [reportConnection(context, name, listener), () => listener.stop()];
  });
  return () => Promise.all(stops.map((stop) => stop()));
}
