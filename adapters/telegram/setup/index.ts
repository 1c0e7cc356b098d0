import { type Api, GrammyError } from "grammy";
import type { ChatFullInfo, ChatMember } from "grammy/types";
import {
  type Check,
  failed,
  passed,
  warned,
} from "../../../src/config/check.ts";
import type { PlatformSetup } from "../../chat/setup.ts";
import {
  causeOf,
  JOIN_FIX,
  movedTo,
  newApi,
  START_FIX,
  says,
  type TelegramSettings,
  TOPIC_FIX,
  tryWriting,
  WEBHOOK_FIX,
} from "../api.ts";
import { pair } from "./pair.ts";

const TOKEN_FIX =
  "Send /token to @BotFather, and put the bot's token in TELEGRAM_TOKEN.";
const NETWORK_FIX =
  "Check the network, and TELEGRAM_API_URL if it is set, then try again.";
const ID_FIX = "Check the id in the team file.";

const WEBHOOK_IS_SET = failed(
  "Telegram updates",
  "go to a webhook, so no press would arrive here",
  WEBHOOK_FIX,
);

function failure(name: string, error: unknown, fix: string): Check {
  const isAnswer = error instanceof GrammyError && error.error_code < 429;
  return failed(name, causeOf(error), isAnswer ? fix : NETWORK_FIX);
}

function canPost(chat: ChatFullInfo, bot: ChatMember): boolean {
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

/** A bot cannot read whether the General topic is closed, so it posts there silently and takes that back. */
async function tryGeneralTopic(api: Api, id: string): Promise<void> {
  const { message_id } = await api.sendMessage(
    id,
    "Decision Desk is checking that it can post here.",
    { disable_notification: true },
  );
  await api.deleteMessages(id, [message_id]).catch(() => {});
}

async function canPostIn(api: Api, id: string): Promise<boolean> {
  const [chat, me] = await Promise.all([api.getChat(id), api.getMe()]);
  if (chat.type === "private") return true;
  await tryWriting(api, id);
  if (!canPost(chat, await api.getChatMember(id, me.id))) return false;
  if (chat.is_forum) await tryGeneralTopic(api, id);
  return true;
}

export function telegramSetup(settings: TelegramSettings): PlatformSetup {
  const api = newApi(settings);

  return {
    async checkApp() {
      try {
        const { username } = await api.getMe();
        const { url } = await api.getWebhookInfo();
        const token = passed("Telegram token", `@${username}`);
        return url ? [token, WEBHOOK_IS_SET] : [token];
      } catch (error) {
        return [failure("Telegram token", error, TOKEN_FIX)];
      }
    },

    async checkChannel(channelName, id) {
      const name = `Telegram channel ${channelName}`;
      try {
        return (await canPostIn(api, id))
          ? passed(name, `the bot can post in ${id}`)
          : failed(name, `the bot cannot post in ${id}`, JOIN_FIX);
      } catch (error) {
        if (says(error, /TOPIC_CLOSED/)) return failure(name, error, TOPIC_FIX);
        const moved = movedTo(error);
        if (!moved)
          return failure(`${name} (${id})`, error, `${ID_FIX} ${JOIN_FIX}`);
        const fix = `Put ${moved} in place of ${id} in the team file.`;
        return warned(name, "the group has a new id", fix);
      }
    },

    async checkPerson(person, id) {
      const name = `Telegram id of ${person}`;
      try {
        const { username } = await api.getChat(id);
        await tryWriting(api, id);
        return passed(name, username ? `@${username}` : id);
      } catch (error) {
        if (!says(error, /^Forbidden/))
          return failure(name, error, `${ID_FIX} ${START_FIX}`);
        const found = "the bot cannot send them Details, digests or alerts";
        return warned(name, found, START_FIX);
      }
    },

    pair: (request) => pair(settings, request),
  };
}
