import type { Api } from "grammy";
import type { ChatFullInfo, ChatMember, Update } from "grammy/types";
import { type Check, failed, passed, warned } from "../../src/config/check.ts";
import { isAnswer } from "../chat/errors.ts";
import { type PairingSession, WRONG_CODE } from "../chat/pairing.ts";
import { failedRequest, type PlatformSetup } from "../chat/setup.ts";
import {
  GroupMovedError,
  JOIN_FIX,
  Poller,
  START_FIX,
  type TelegramSettings,
  telegramApi,
  tryWriting,
  WEBHOOK_FIX,
} from "./api.ts";
import { authorOf, commandIn } from "./commands.ts";

const WEBHOOK_IS_SET = failed(
  "Telegram updates",
  "go to a webhook, so no press would arrive here",
  WEBHOOK_FIX,
);
const ALREADY_POLLED =
  "Telegram lets one program listen to a bot, and another does, probably `desk start`. Stop it while you pair. Or send the bot /start, and give the id that it tells you to --telegram-user.";

function mayPost(chat: ChatFullInfo, bot: ChatMember): boolean {
  switch (bot.status) {
    case "administrator":
      return chat.type !== "channel" || Boolean(bot.can_post_messages);
    case "restricted":
      return bot.is_member && bot.can_send_messages;
    case "member":
      return chat.permissions?.can_send_messages !== false;
    default:
      return false;
  }
}

async function canPostIn(api: Api, id: string): Promise<boolean> {
  const [chat, me] = await Promise.all([api.getChat(id), api.getMe()]);
  if (chat.type === "private") return true;
  await tryWriting(api, id);
  if (!mayPost(chat, await api.getChatMember(id, me.id))) return false;
  if (chat.is_forum) {
    // A bot cannot read whether the General topic is closed, so it posts there and deletes the post.
    const text = "Decision Desk is checking that it can post here.";
    const sent = await api.sendMessage(id, text, {
      disable_notification: true,
    });
    await api.deleteMessages(id, [sent.message_id]).catch(() => {});
  }
  return true;
}

function pairingLinks(username: string, code: string): string {
  const link = `https://t.me/${username}`;
  return [
    "Open this link and press Start, to get cards in a private chat:",
    `     ${link}?start=${code}`,
    "   Or this one, to choose a group for them:",
    `     ${link}?startgroup=${code}\n`,
  ].join("\n\n");
}

/** Polls for the `/start CODE` that a pairing link sends. */
async function listenForPairing(
  settings: TelegramSettings,
  { code, signal, onListening, onCommand }: PairingSession,
) {
  const api = telegramApi(settings);
  const poller = new Poller(settings);
  const { username } = await api.getMe();

  async function handle({ message, callback_query: query }: Update) {
    // The service will never see this press, so the person is told that nothing was done.
    if (query)
      await api
        .answerCallbackQuery(query.id, { text: WRONG_CODE, show_alert: true })
        .catch(() => {});
    const command = message && commandIn(message, username);
    if (!message || !command) return;
    const { chat } = message;
    const author = authorOf(message);
    const channel = chat.type === "private" ? undefined : String(chat.id);
    const sender = author && { user: String(author.id), channel };
    await onCommand(command.words, sender, (text) =>
      api.sendMessage(chat.id, text),
    );
  }

  onListening(pairingLinks(username, code));
  while (!signal.aborted) {
    const updates = await poller.poll(signal).catch((error) => {
      throw isAnswer(error, /other getUpdates/)
        ? new Error(ALREADY_POLLED)
        : error;
    });
    for (const update of updates) await handle(update);
  }
  await poller.confirm();
}

export function telegramSetup(settings: TelegramSettings): PlatformSetup {
  const api = telegramApi(settings);

  async function checkApp(): Promise<Check[]> {
    const { username } = await api.getMe();
    const { url } = await api.getWebhookInfo();
    const token = passed("Telegram token", `@${username}`);
    return url ? [token, WEBHOOK_IS_SET] : [token];
  }

  async function channel(label: string, id: string): Promise<Check> {
    try {
      if (await canPostIn(api, id))
        return passed(label, `the bot can post in ${id}`);
      return failed(label, `the bot cannot post in ${id}`, JOIN_FIX);
    } catch (error) {
      if (!(error instanceof GroupMovedError)) throw error;
      const fix = `Put ${error.newId} in place of ${id} in the team file.`;
      return warned(label, "the group has a new id", fix);
    }
  }

  async function person(label: string, id: string): Promise<Check> {
    try {
      const { username } = await api.getChat(id);
      await tryWriting(api, id);
      return passed(label, username ? `@${username}` : id);
    } catch (error) {
      if (!isAnswer(error, /Forbidden/)) throw error;
      const found = "the bot cannot send them Details, digests or alerts";
      return warned(label, found, START_FIX);
    }
  }

  return {
    title: "Telegram",
    checkApp: () =>
      checkApp().catch((error) => [
        failedRequest("Telegram token", error, "Check TELEGRAM_TOKEN."),
      ]),
    idChecks: { channel, person },
    listenForPairing: (session) => listenForPairing(settings, session),
  };
}
