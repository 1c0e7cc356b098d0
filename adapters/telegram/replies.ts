// Telegram has no private replies in a group. A reply goes in a pop-up if it fits one, and
// otherwise to the person's private chat with the bot.
import { type Api, InputFile } from "grammy";
import { type Card, messageOfCard } from "../../src/cards/hold/card.ts";
import { shorten } from "../../src/text/shorten.ts";
import { isAnswer } from "../chat/errors.ts";
import { cardAsFile, type Reply, respond } from "../chat/replies.ts";
import { bodyOf, edit, fullness, type MessageRef, send } from "./body.ts";
import { keepDiacritics, Text } from "./text.ts";

const POP_UP_CHARACTERS = 200;
const NOT_SHOWN =
  "Telegram would not show the answer. Send /desk to see how things stand.";

/** Telegram's answers when the person has not started the bot, or has blocked it. */
export const DM_CLOSED = /Forbidden|chat not found/;

export interface Bot {
  api: Api;
  username: string;
}

/** A press or a typed message. */
export interface Interaction {
  user: { id: number; first_name: string };
  /** The message that was pressed or typed. */
  at: MessageRef;
  /** For a press, the id by which to acknowledge it. */
  queryId?: string;
}

/** After a form, `pressed` is the message whose button opened the form. The reply may replace it. */
export type TelegramReply = Reply & { pressed?: MessageRef };

export function isPrivate({ user, at }: Interaction): boolean {
  return at.chat === user.id;
}

export function startFirst({ username }: Bot): string {
  return `That is for you alone. Open a private chat with @${username}, press Start, and try again.`;
}

/** Sends text that everyone in the chat can see, under the message that it answers. */
export function sendUnder({ api }: Bot, at: MessageRef, words: string) {
  const body = { text: new Text().own(words), markup: { inline_keyboard: [] } };
  return send(api, at.chat, body, at.id);
}

/** Undefined if the reply has buttons or links, which a pop-up cannot hold. */
function popUpTextOf(reply: Reply): string | undefined {
  if (reply.kind !== "message") return undefined;
  const { text, markup } = bodyOf(reply.message);
  const hasLink = text.entities.some(({ type }) => type === "text_link");
  return hasLink || markup.inline_keyboard.length > 0 ? undefined : text.text;
}

/** A press's data can be forged, so only a message in the person's private chat is ever replaced. */
function messageToReplace({ user, at }: Interaction, reply: TelegramReply) {
  const pressed = reply.pressed ?? at;
  const replaces = reply.kind === "message" && reply.replaces;
  return replaces && pressed.chat === user.id ? pressed : undefined;
}

/** The buttons are sent only after the whole call has arrived. */
async function sendDetails(api: Api, user: number, card: Card) {
  const whole = messageOfCard(card);
  if (fullness(whole) <= 1) return send(api, user, bodyOf(whole));
  const { name, content, message } = cardAsFile(card);
  const file = await api.sendDocument(user, new InputFile(content, name));
  return send(api, user, bodyOf(message), file.message_id);
}

async function sendPrivately(
  { api }: Bot,
  interaction: Interaction,
  reply: TelegramReply,
) {
  const user = interaction.user.id;
  if (reply.kind === "details") return sendDetails(api, user, reply.card);
  const body = bodyOf(reply.message);
  const old = messageToReplace(interaction, reply);
  if (!old) return send(api, user, body);
  return edit(api, old, body).catch((error) => {
    if (!isAnswer(error, /message to edit not found|can't be edited/))
      throw error;
    return send(api, user, body);
  });
}

/** A button spins until its press is acknowledged. A press that is too old to acknowledge still counts. */
async function answerPress(
  bot: Bot,
  interaction: Interaction,
  queryId: string,
  reply?: TelegramReply,
) {
  const acknowledge = (text?: string, { isPopUp = true } = {}) =>
    bot.api
      .answerCallbackQuery(queryId, {
        text: text && shorten(keepDiacritics(text), POP_UP_CHARACTERS),
        show_alert: isPopUp && text !== undefined,
      })
      .catch((error) => {
        if (!isAnswer(error, /query is too old/)) throw error;
      });

  if (!reply) return acknowledge();
  const text = popUpTextOf(reply);
  const fitsPopUp = text && text.length <= POP_UP_CHARACTERS;
  if (fitsPopUp && !messageToReplace(interaction, reply))
    return acknowledge(text);
  try {
    await sendPrivately(bot, interaction, reply);
  } catch (error) {
    if (isAnswer(error, DM_CLOSED)) return acknowledge(text ?? startFirst(bot));
    await acknowledge(text ?? NOT_SHOWN);
    throw error;
  }
  if (isPrivate(interaction)) return acknowledge();
  return acknowledge(`Sent to your private chat with @${bot.username}.`, {
    isPopUp: false,
  });
}

/** Shows the person what came of their press or message. */
export function answer(
  bot: Bot,
  interaction: Interaction,
  pending: Promise<TelegramReply | undefined>,
): Promise<void> {
  async function followUp(reply: TelegramReply) {
    try {
      await sendPrivately(bot, interaction, reply);
    } catch (error) {
      if (!isAnswer(error, DM_CLOSED)) throw error;
      if (isPrivate(interaction)) return;
      const words = `${startFirst(bot)} What you asked for may have been done: /desk shows how things stand.`;
      await sendUnder(bot, interaction.at, words);
    }
  }

  const { queryId } = interaction;
  return respond(pending, {
    async acknowledge(reply) {
      if (queryId) await answerPress(bot, interaction, queryId, reply);
      else if (reply) await followUp(reply);
    },
    followUp,
  });
}
