// An error of grammY's holds the token or the message's text, so only its words may leave this folder.
import { Api, GrammyError, HttpError } from "grammy";
import type { Update } from "grammy/types";
import {
  DeliveryError,
  type DeliveryErrorKind,
} from "../../src/cards/platform.ts";
import { messageOf } from "../../src/refusal.ts";
import { SECOND } from "../../src/time/duration.ts";

export type TelegramSettings = { token: string; apiUrl?: string };

const ANSWER_SECONDS = 10;
export const POLL_SECONDS = 20;

export function newApi(
  { token, apiUrl }: TelegramSettings,
  waitSeconds = 0,
): Api {
  return new Api(token, {
    apiRoot: apiUrl?.replace(/\/+$/, ""),
    timeoutSeconds: waitSeconds + ANSWER_SECONDS,
  });
}

/** grammY's types name a stand-in for the built-in signal, which it takes too. */
export function asSignal(signal: AbortSignal) {
  return signal as unknown as Parameters<Api["getMe"]>[0];
}

/** Telegram forgets the updates before `offset`, and sends the others again until it is told so. */
export function updatesFrom(
  api: Api,
  offset: number | undefined,
  timeout: number,
  signal: AbortSignal,
): Promise<Update[]> {
  return api.getUpdates(
    { offset, timeout, allowed_updates: ["message", "callback_query"] },
    asSignal(signal),
  );
}

export function says(error: unknown, words: RegExp): boolean {
  return error instanceof GrammyError && words.test(error.description);
}

/** A token of the wrong shape gets a 404. */
export function isBadToken(error: unknown): boolean {
  return error instanceof GrammyError && [401, 404].includes(error.error_code);
}

/** A group gets a new id when it becomes a supergroup. Only an attempt to send there is told so. */
export function movedTo(error: unknown): number | undefined {
  return error instanceof GrammyError
    ? error.parameters.migrate_to_chat_id
    : undefined;
}

/** Posts nothing, but is refused if the bot may not write there, or if the group has moved. */
export function tryWriting(api: Api, chat: number | string): Promise<true> {
  return api.sendChatAction(chat, "typing");
}

export function ignoreUnchanged(error: unknown): void {
  if (!says(error, /message is not modified/)) throw error;
}

export function causeOf(error: unknown): string {
  if (error instanceof GrammyError)
    return `Telegram answers ${error.error_code} (${error.description})`;
  if (!(error instanceof HttpError)) return messageOf(error);
  const { code = "no proper reply" } = error.error as { code?: string };
  return `no answer from Telegram (${code})`;
}

export const START_FIX =
  "They must open a private chat with the bot and press Start.";
export const JOIN_FIX = "Add the bot to the group, and let it send messages.";
export const TOPIC_FIX =
  "Reopen the group's General topic, or make the bot an admin who may manage topics.";
export const WEBHOOK_FIX =
  "Make a bot for Decision Desk alone, or remove the webhook with the Bot API's deleteWebhook.";

const KNOWN: [RegExp, DeliveryErrorKind, string?][] = [
  [/message to edit not found|MESSAGE_ID_INVALID/, "gone"],
  [/message can't be edited/, "frozen"],
  [/too.long|entit|BUTTON_/i, "content"],
  [/blocked by the user|initiate conversation/, "refused", START_FIX],
  [/TOPIC_CLOSED/, "refused", TOPIC_FIX],
  [/kicked|not a member|rights|CHAT_WRITE_FORBIDDEN/, "refused", JOIN_FIX],
  [
    /chat not found/,
    "refused",
    "Check the id in the team file. A person must have started the bot, and a group must have it as a member.",
  ],
];

export function deliveryError(error: unknown): DeliveryError {
  const cause = causeOf(error).replace(/^no /, "No ");
  if (!(error instanceof GrammyError) || error.error_code >= 500)
    return new DeliveryError("unsure", `${cause}.`);
  if (error.error_code === 429) {
    const wait = (error.parameters.retry_after ?? 1) * SECOND;
    return new DeliveryError("limited", "Telegram asks us to slow down.", wait);
  }
  const [, trouble = "refused", known = ""] =
    KNOWN.find(([words]) => says(error, words)) ?? [];
  const fix = isBadToken(error)
    ? "Set a working TELEGRAM_TOKEN and start again."
    : known;
  return new DeliveryError(trouble, `${cause}. ${fix}`.trim());
}
