import { Api, HttpError, type Transformer } from "grammy";
import type { ApiError } from "grammy/types";
import { SECOND } from "../../src/time/duration.ts";
import { PlatformError, platformErrors } from "../chat/errors.ts";

export type TelegramSettings = { token: string; apiUrl?: string };

const TIMEOUT_SECONDS = 10;
export const POLL_SECONDS = 20;

export const START_FIX =
  "They must open a private chat with the bot and press Start.";
export const JOIN_FIX = "Add the bot to the group, and let it send messages.";
export const WEBHOOK_FIX =
  "Make a bot for Decision Desk alone, or remove the webhook with the Bot API's deleteWebhook.";

/** Each answer is a status and a description, such as `403 (Forbidden: bot was blocked by the user)`. */
const errors = platformErrors({
  title: "Telegram",
  token: {
    variable: "TELEGRAM_TOKEN",
    // A token of the wrong shape gets a 404.
    refusedWith: /^40[14] /,
    fix: "Send /token to @BotFather, and copy the bot's token.",
  },
  kinds: [
    ["unsure", /^5\d\d /],
    ["gone", /message to edit not found|MESSAGE_ID_INVALID/],
    ["frozen", /message can't be edited/],
    ["content", /too.long|entit|BUTTON_/i],
  ],
  fixes: {
    "blocked by the user|initiate conversation": START_FIX,
    "kicked|not a member|rights|CHAT_WRITE_FORBIDDEN": JOIN_FIX,
    "chat not found":
      "Check the id in the team file. A person must have started the bot, and a group must have it as a member.",
    TOPIC_CLOSED:
      "Reopen the group's General topic, or make the bot an admin who may manage topics.",
    webhook: WEBHOOK_FIX,
    Conflict: "Another program uses this bot.",
  },
});

/** A group gets a new id when it becomes a supergroup. Telegram says so only when the bot writes there. */
export class GroupMovedError extends PlatformError {
  readonly newId: number;

  constructor(newId: number) {
    super("refused", "The group has a new id", {
      fix: `Put ${newId} in the team file.`,
    });
    this.newId = newId;
  }
}

function errorOf({ error_code, description, parameters }: ApiError) {
  const { migrate_to_chat_id, retry_after = 1 } = parameters ?? {};
  if (migrate_to_chat_id) return new GroupMovedError(migrate_to_chat_id);
  if (error_code === 429) return errors.rateLimited(retry_after * SECOND);
  return errors.answered(`${error_code} (${description})`);
}

/** grammY's own errors contain the token or the message's text, so they must never reach a log. */
const convertErrors: Transformer = async (call, method, payload, signal) => {
  const response = await call(method, payload, signal).catch((error) => {
    const cause = error instanceof HttpError ? error.error : error;
    throw errors.unanswered(cause?.code ?? "no proper reply");
  });
  if (!response.ok) throw errorOf(response);
  return response;
};

/** An API client that throws PlatformErrors. `pollSeconds` extends its timeout for long polling. */
export function telegramApi(
  { token, apiUrl }: TelegramSettings,
  pollSeconds = 0,
): Api {
  const api = new Api(token, {
    apiRoot: apiUrl?.replace(/\/+$/, ""),
    timeoutSeconds: pollSeconds + TIMEOUT_SECONDS,
  });
  api.config.use(convertErrors);
  return api;
}

/** grammY's types name a polyfill of AbortSignal, but it takes the built-in one too. */
export function asSignal(signal: AbortSignal) {
  return signal as unknown as Parameters<Api["getMe"]>[0];
}

/** Long-polls for updates. Telegram sends an update again until a later poll confirms it. */
export class Poller {
  readonly #api: Api;
  #offset?: number;

  constructor(settings: TelegramSettings) {
    this.#api = telegramApi(settings, POLL_SECONDS);
  }

  /** Confirms the updates of the last poll, and waits up to `timeout` seconds for more. */
  async poll(signal: AbortSignal, timeout = POLL_SECONDS) {
    const updates = await this.#api.getUpdates(
      {
        offset: this.#offset,
        timeout,
        allowed_updates: ["message", "callback_query"],
      },
      asSignal(signal),
    );
    // A confirmed offset is dropped, because after a quiet week Telegram restarts from any number.
    const last = updates.at(-1);
    this.#offset = last && last.update_id + 1;
    return updates;
  }

  /** Confirms the last poll's updates, so that the next process does not get them again. */
  async confirm(): Promise<void> {
    if (this.#offset !== undefined)
      await this.poll(AbortSignal.timeout(SECOND), 0);
  }
}

/** Posts nothing, but fails if the bot may not write in the chat, or if the group has moved. */
export function tryWriting(api: Api, chat: number | string): Promise<true> {
  return api.sendChatAction(chat, "typing");
}
