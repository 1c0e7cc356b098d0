import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Transformer } from "grammy";
import type { Redis } from "ioredis";
import { ExpiringStore, PLAIN_TEXT } from "../../src/ledger/expiring.ts";
import type { Context } from "../../src/operations/context.ts";
import { messageOf } from "../../src/refusal.ts";
import { SECOND } from "../../src/time/duration.ts";
import { runPeriodically } from "../../src/time/periodic.ts";
import { type Listener, ListenerTasks, waitBriefly } from "../chat/listener.ts";
import type { Conversation } from "../chat/replies.ts";
import {
  asSignal,
  POLL_SECONDS,
  Poller,
  type TelegramSettings,
  telegramApi,
} from "./api.ts";
import { updateHandler } from "./updates.ts";

const MENU = [
  { command: "desk", description: "What needs you, most urgent first" },
  { command: "help", description: "What else /desk can do" },
];

const LEASE_MS = 5 * SECOND;
const STANDBY_CHECK_MS = 100;
const MAX_RETRY_WAIT_MS = 5 * SECOND;

const leases = new ExpiringStore("telegram", LEASE_MS, PLAIN_TEXT);

/** Telegram ends one poll when another starts, so only the process that holds this lease polls. */
function pollingLease(redis: Redis) {
  const holder = randomUUID();
  const isMine = async () => (await leases.get(redis, "poller")) === holder;
  // It is undefined until Redis first answers, and keeps its value while Redis is away.
  let isHeld: boolean | undefined;

  async function renew() {
    isHeld =
      (await leases.setIfAbsent(redis, "poller", holder)) || (await isMine());
    if (isHeld) await leases.expireIn(redis, "poller", LEASE_MS);
  }
  const renewal = runPeriodically(SECOND, renew, () => {
    // Presses must be answered even if Redis has refused from the start.
    isHeld ??= true;
  });
  void renewal.runNow();

  return {
    isHeld: () => isHeld,
    async release() {
      await renewal.stop();
      if (await isMine()) await leases.delete(redis, "poller");
    },
  };
}

/** No queue retries a reply to a person, so the reply waits out a short rate limit itself. */
const retryOnce: Transformer = (call, method, payload, signal) =>
  call(method, payload, signal).catch(async (error) => {
    if (error.kind !== "limited" || error.retryAfter > MAX_RETRY_WAIT_MS)
      throw error;
    await sleep(error.retryAfter);
    return call(method, payload, signal);
  });

export function listen(
  settings: TelegramSettings,
  conversation: Conversation,
  context: Context,
): Listener {
  const tasks = new ListenerTasks("Telegram", context.log);
  const { signal } = tasks;
  const api = telegramApi(settings);
  api.config.use(retryOnce);
  const poller = new Poller(settings);
  const lease = pollingLease(context.ledger.redis);
  const warn = (what: string) => (error: unknown) =>
    context.log.warn(`${what}: ${messageOf(error)}`);
  let isConnected = false;

  async function nextUpdates() {
    if (!lease.isHeld()) {
      // A process on standby counts as connected, or a new release could never take over from the old.
      isConnected = lease.isHeld() === false;
      return sleep(STANDBY_CHECK_MS, []);
    }
    try {
      // The first poll returns at once, which shows quickly that the connection works.
      const updates = await poller.poll(signal, isConnected ? POLL_SECONDS : 0);
      isConnected = true;
      return updates;
    } catch (error) {
      isConnected = false;
      throw error;
    }
  }

  async function run() {
    const me = await tasks.retry("listen to Telegram", () =>
      api.getMe(asSignal(signal)),
    );
    if (!me) return;
    api.setMyCommands(MENU).catch(warn("Cannot put /desk in Telegram's menu"));
    const bot = { api, username: me.username };
    const handle = updateHandler(bot, conversation, context);
    for (;;) {
      const updates = await tasks.retry("listen to Telegram", nextUpdates);
      if (!updates) break;
      const handling = updates.map((update) => tasks.handle(handle(update)));
      // The next poll confirms these updates. If the process dies before that, they are sent again.
      await waitBriefly(Promise.all(handling));
    }
    if (lease.isHeld()) await poller.confirm();
  }
  const running = run().catch(
    warn("Could not confirm the last updates to Telegram"),
  );

  return {
    isConnected: () => isConnected,
    async stop() {
      await Promise.all([tasks.stop(), running]);
      isConnected = false;
      await waitBriefly(lease.release().catch(() => {}));
    },
  };
}
