import { setTimeout as sleep } from "node:timers/promises";
import type { Conversation, Listener } from "../../adapters/chat/listener.ts";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import type { Platform } from "../../src/cards/platform.ts";
import type { Settings } from "../../src/config/settings.ts";
import type { Context } from "../../src/operations/context.ts";
import {
  MARK_EVERY,
  markConnected,
  markDisconnected,
  type Sockets,
} from "../../src/operations/schedule/presence.ts";
import { messageOf, Refusal } from "../../src/refusal.ts";
import { SECOND } from "../../src/time/duration.ts";

/** A platform that has not judged its token by then is slow or away, and the start goes on without it. */
const CHECK_WITHIN = 3 * SECOND;
const LOOK_EVERY = 200;

/** A platform's two halves: REST for workers, and the socket, which only the `chat` role opens. */
export interface Chat {
  platform: Platform;
  listen?(conversation: Conversation): Listener;
}

async function awaitVerdict(
  context: Context,
  checks: (Promise<void> | undefined)[],
): Promise<void> {
  const judged = checks.map((check) =>
    check?.catch((error) => {
      if (error instanceof Refusal) throw error;
      context.log.warn(`Starting anyway: ${messageOf(error)}`);
    }),
  );
  await Promise.race([
    Promise.all(judged),
    sleep(CHECK_WITHIN, undefined, { ref: false }),
  ]);
}

/** Loads each platform whose tokens are set. A wrong token is a Refusal. */
export function openChats(
  context: Context,
  { chat }: Settings,
  listens: boolean,
): Promise<Chat[]> {
  const opening = PLATFORMS.filter(({ name }) => chat[name]).map(
    async (entry): Promise<Chat> => {
      const settings = chat[entry.name];
      const platform = await entry.loadPlatform(settings);
      const socket = listens ? await entry.loadListener() : undefined;
      await awaitVerdict(context, [
        platform.check(),
        socket?.checkToken?.(settings),
      ]);
      return {
        platform,
        listen: socket && ((talk) => socket.listen(settings, talk, context)),
      };
    },
  );
  return Promise.all(opening);
}

/** Tells Redis of each change at once, and of a lasting connection often enough to stay fresh. */
function reportPresence(
  context: Context,
  { name }: Platform,
  listener: Listener,
) {
  let was = false;
  let markedAt = 0;
  const mark = (is: boolean) =>
    (is ? markConnected : markDisconnected)(context, name).catch((err) =>
      context.log.debug({ err }, "cannot record presence"),
    );
  // A process that was killed has left its record.
  void mark(false);
  const timer = setInterval(() => {
    const is = listener.isConnected();
    if (is !== was)
      context.log[is ? "info" : "warn"](
        `${is ? "connected to" : "lost the connection to"} ${name}`,
      );
    if (
      is !== was ||
      (is && Math.abs(context.now() - markedAt) >= MARK_EVERY)
    ) {
      markedAt = context.now();
      void mark(is);
    }
    was = is;
  }, LOOK_EVERY);
  return () => {
    clearInterval(timer);
    return mark(false);
  };
}

/** Opens each platform's socket, and returns how to stop. */
export async function startListening(
  context: Context,
  chats: Chat[],
  sockets: Sockets,
) {
  const { conversationWith } = await import(
    "../../adapters/chat/conversation.ts"
  );
  const stops = chats.map(({ platform, listen }) => {
    const listener = listen?.(conversationWith(context, platform.fullness));
    if (listener) sockets.set(platform.name, listener);
    const stopReporting =
      listener && reportPresence(context, platform, listener);
    return async () => {
      await Promise.all([stopReporting?.(), listener?.stop()]);
    };
  });
  return () => Promise.all(stops.map((stop) => stop()));
}
