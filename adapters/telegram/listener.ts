import { setTimeout as sleep } from "node:timers/promises";
import type { Transformer } from "grammy";
import type { Context } from "../../src/operations/context.ts";
import { SECOND } from "../../src/time/duration.ts";
import { endsInTime, Underway } from "../chat/acknowledging.ts";
import { type Conversation, type Listener, persist } from "../chat/listener.ts";
import {
  asSignal,
  causeOf,
  newApi,
  POLL_SECONDS,
  says,
  type TelegramSettings,
  updatesFrom,
  WEBHOOK_FIX,
} from "./api.ts";
import { COMMANDS } from "./commands.ts";
import { Turn } from "./turn.ts";
import { updateHandler } from "./updates.ts";

const LONGEST_RETRY_SECONDS = 5;
const LOOK_EVERY = 100;

/** No queue stands behind an answer to a person, so it waits out a short rate limit itself. */
const retryOnce: Transformer = async (call, method, payload, signal) => {
  const answer = await call(method, payload, signal);
  const seconds = answer.ok ? undefined : answer.parameters?.retry_after;
  if (seconds === undefined || seconds > LONGEST_RETRY_SECONDS) return answer;
  await sleep(seconds * SECOND);
  return call(method, payload, signal);
};

function fixFor(error: unknown): string {
  if (says(error, /webhook/)) return ` ${WEBHOOK_FIX}`;
  return says(error, /^Conflict/) ? " Another program uses this bot." : "";
}

export function listen(
  settings: TelegramSettings,
  conversation: Conversation,
  context: Context,
): Listener {
  const stopping = new AbortController();
  const { signal } = stopping;
  const api = newApi(settings);
  api.config.use(retryOnce);
  const polls = newApi(settings, POLL_SECONDS);
  const turn = new Turn(context.ledger.redis);
  const underway = new Underway();
  const warn = (what: string) => (error: unknown) =>
    context.log.warn(`${what}: ${causeOf(error)}.${fixFor(error)}`);
  let isConnected = false;

  function insist<T>(attempt: () => Promise<T>) {
    return persist(attempt, signal, (error) => {
      isConnected = false;
      warn("Cannot listen to Telegram, and will try again")(error);
    });
  }

  async function run() {
    const me = await insist(() => api.getMe(asSignal(signal)));
    if (!me) return;
    api
      .setMyCommands(COMMANDS)
      .catch(warn("Cannot put /desk in Telegram's menu"));
    const bot = { api, username: me.username };
    const handle = updateHandler(bot, conversation, context);
    let offset: number | undefined;
    const poll = async () => {
      if (!turn.isMine) {
        // One that stands by is ready, or a new release could never take over from the old.
        isConnected = turn.isMine === false;
        return sleep(LOOK_EVERY, []);
      }
      const seconds = isConnected ? POLL_SECONDS : 0;
      const updates = await updatesFrom(polls, offset, seconds, signal);
      isConnected = true;
      // Telegram has been told, and after a quiet week it starts from any number.
      offset = undefined;
      return updates;
    };
    while (!signal.aborted) {
      const updates = (await insist(poll)) ?? [];
      const handlings = updates.map((update) => {
        offset = update.update_id + 1;
        return underway
          .add(handle(update))
          .catch(warn("Could not answer in Telegram"));
      });
      // The next poll makes Telegram forget these. Until then, a crash only has them sent again.
      await endsInTime(Promise.all(handlings));
    }
    if (offset === undefined || !turn.isMine) return;
    await updatesFrom(polls, offset, 0, AbortSignal.timeout(SECOND));
  }
  const running = run().catch(warn("Could not take leave of Telegram"));

  return {
    isConnected: () => isConnected,
    async stop() {
      stopping.abort();
      await Promise.all([running, underway.finish()]);
      isConnected = false;
      await endsInTime(turn.end());
    },
  };
}
