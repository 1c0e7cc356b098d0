// What is for one person goes in a pop-up if it fits one, and otherwise to their private chat.
import { type Api, InputFile } from "grammy";
import { type Card, messageOfCard } from "../../src/cards/hold/card.ts";
import {
  buttonRow,
  line,
  type Message,
} from "../../src/cards/message/message.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";
import { shorten } from "../../src/text/shorten.ts";
import { endsInTime, UNCONFIRMED } from "../chat/acknowledging.ts";
import type { Reply } from "../chat/listener.ts";
import { says } from "./api.ts";
import { bodyOf, edit, fullness, type Place, send } from "./body.ts";
import { keepDiacritics } from "./diacritics.ts";
import { Text } from "./text.ts";

const POP_UP_CHARACTERS = 200;
const FILE_NAME = "call.txt";
const NOT_SHOWN =
  "Telegram would not show the answer. Send /desk to see how things stand.";

export interface Bot {
  api: Api;
  username: string;
}

/** A press or a typed message, and who it came from. */
export interface Occasion {
  user: { id: number; first_name: string };
  /** The message that was pressed or typed. */
  at: Place;
  /** For a press: the id by which to acknowledge it. */
  query?: string;
}

/** An answer. `pressed` is the private view that it may replace, if that is not where the occasion was. */
export type Answer = (Reply & { pressed?: Place }) | undefined;

export function isPrivate({ user, at }: Occasion): boolean {
  return at.chat === user.id;
}

export function isClosed(error: unknown): boolean {
  return says(error, /^Forbidden|chat not found/);
}

export function startFirst({ username }: Bot): string {
  return `That is for you alone. Open a private chat with @${username}, press Start, and try again.`;
}

/** Undefined if it has buttons or links, which a pop-up cannot hold. */
function wordsOf(message: Message): string | undefined {
  const { text, markup } = bodyOf(message);
  const hasLink = text.entities.some(({ type }) => type === "text_link");
  const isWords = !hasLink && markup.inline_keyboard.length === 0;
  return isWords ? text.text : undefined;
}

/** The buttons follow only once the whole call has arrived. */
async function sendDetails({ api }: Bot, user: number, card: Card) {
  const whole = messageOfCard(card);
  if (fullness(whole) <= 1) return send(api, user, bodyOf(whole));
  const content = Buffer.from(`${plainText(whole.blocks, Date.now())}\n`);
  const file = await api.sendDocument(user, new InputFile(content, FILE_NAME));
  const words = line(
    "The whole call cannot go in a message, so it is in this file. Read it to the end.",
  );
  const blocks = [words, ...buttonRow(card.buttons)];
  return send(api, user, bodyOf({ ...whole, blocks }), file.message_id);
}

async function sendPrivately(
  bot: Bot,
  { user, at }: Occasion,
  answer: NonNullable<Answer>,
) {
  if (answer.kind === "details") return sendDetails(bot, user.id, answer.card);
  const body = bodyOf(answer.message);
  const pressed = answer.pressed ?? at;
  // Whatever its data says, a press in a group never puts a private view there.
  if (!answer.replaces || pressed.chat !== user.id)
    return send(bot.api, user.id, body);
  return edit(bot.api, pressed, body).catch((error) => {
    if (!says(error, /message to edit not found|can't be edited/)) throw error;
    return send(bot.api, user.id, body);
  });
}

/** Until it is acknowledged, a button spins. One that is too late to acknowledge still counts. */
async function acknowledge(
  { api }: Bot,
  query: string,
  text?: string,
  isPopUp = false,
) {
  await api
    .answerCallbackQuery(query, {
      text: text && shorten(keepDiacritics(text), POP_UP_CHARACTERS),
      show_alert: isPopUp,
    })
    .catch((error) => {
      if (!says(error, /query is too old/)) throw error;
    });
}

async function answerPress(
  bot: Bot,
  occasion: Occasion,
  query: string,
  answer: Answer,
) {
  if (!answer) return acknowledge(bot, query);
  const words = answer.kind === "message" ? wordsOf(answer.message) : undefined;
  const replaces =
    answer.kind === "message" &&
    answer.replaces &&
    (answer.pressed ?? occasion.at).chat === occasion.user.id;
  if (words && keepDiacritics(words).length <= POP_UP_CHARACTERS && !replaces)
    return acknowledge(bot, query, words, true);
  try {
    await sendPrivately(bot, occasion, answer);
  } catch (error) {
    const trouble = isClosed(error) ? startFirst(bot) : NOT_SHOWN;
    await acknowledge(bot, query, words ?? trouble, true);
    if (isClosed(error)) return;
    throw error;
  }
  const pointer = `Sent to your private chat with @${bot.username}.`;
  await acknowledge(bot, query, isPrivate(occasion) ? undefined : pointer);
}

/** Words for all to see, under the message that they answer. */
export function sayUnder({ api }: Bot, { chat, id }: Place, words: string) {
  const text = new Text().own(words);
  return send(api, chat, { text, markup: { inline_keyboard: [] } }, id);
}

async function answerLater(bot: Bot, occasion: Occasion, answer: Answer) {
  if (!answer) return;
  await sendPrivately(bot, occasion, answer).catch(async (error) => {
    if (!isClosed(error)) throw error;
    if (isPrivate(occasion)) return;
    const words = `${startFirst(bot)} What you asked for may have been done: /desk shows how things stand.`;
    await sayUnder(bot, occasion.at, words);
  });
}

/** Gives the person what comes of their press or message, and first a word of warning if that is slow. */
export async function respond(
  bot: Bot,
  occasion: Occasion,
  coming: Promise<Answer>,
): Promise<void> {
  const { query } = occasion;
  if (await endsInTime(coming)) {
    if (query) return answerPress(bot, occasion, query, await coming);
  } else {
    const warning = query
      ? acknowledge(bot, query, wordsOf(UNCONFIRMED), true)
      : send(bot.api, occasion.user.id, bodyOf(UNCONFIRMED));
    // Without this notice the answer is still worth sending.
    await warning.catch(() => {});
  }
  await answerLater(bot, occasion, await coming);
}
