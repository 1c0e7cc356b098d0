import type { CallbackQuery, Message, Update } from "grammy/types";
import { type Button, decodeButton } from "../../src/cards/message/button.ts";
import { type Form, formOf } from "../../src/cards/message/form.ts";
import type { Context } from "../../src/operations/context.ts";
import { shorten } from "../../src/text/shorten.ts";
import { MINUTE, SECOND } from "../../src/time/duration.ts";
import type { Conversation } from "../chat/listener.ts";
import {
  type Answer,
  type Bot,
  isClosed,
  isPrivate,
  type Occasion,
  respond,
  sayUnder,
  startFirst,
} from "./answering.ts";
import { causeOf } from "./api.ts";
import { authorOf, commandIn } from "./commands.ts";
import { actorOf, Forms, told } from "./forms.ts";
import { ASKING, readSheetPress } from "./sheet.ts";

/** Telegram keeps a message for a day, and yesterday's /desk resume must not end today's pause. */
const STALE_AFTER = 5 * MINUTE;

const NO_AUTHOR =
  "I cannot tell who sent that, so nothing was done. Type it yourself, and not as an anonymous admin.";

const QUOTED_CHARACTERS = 200;

/** Away from its card, a form has to say what it is about. */
function quoting(form: Form, card = ""): Form {
  const start = shorten(card.replace(/\s+/g, " "), QUOTED_CHARACTERS);
  const fields = form.fields.map((field) => ({
    ...field,
    hint: `${field.hint} The card: ${start}`,
  }));
  return { ...form, fields };
}

/** Gives the function that hands a press, a reply or a command to the conversation. */
export function updateHandler(
  bot: Bot,
  conversation: Conversation,
  { ledger, log }: Context,
): (update: Update) => Promise<void> {
  const forms = new Forms(bot, ledger.redis, conversation);

  function explain(error: unknown): Answer {
    if (isClosed(error)) return told(startFirst(bot));
    log.warn(`A form in Telegram failed: ${causeOf(error)}`);
    return told("That did not go through. Check /desk, and try again.");
  }

  async function openPrivately(
    occasion: Occasion,
    button: Button,
    form: Form,
  ): Promise<Answer> {
    await forms.open(occasion, occasion.user.id, button, form);
    if (isPrivate(occasion)) return undefined;
    return told(`The form is in your private chat with @${bot.username}.`);
  }

  async function press(
    occasion: Occasion,
    { data = "", message }: CallbackQuery,
  ): Promise<Answer> {
    const onSheet = readSheetPress(data);
    if (onSheet) return forms.press(occasion, onSheet);
    const button = decodeButton(data);
    if (!button) return told("That button is not known, so nothing was done.");
    const { user, at } = occasion;
    const actor = actorOf(user);
    if (button.action === "edit") {
      const found = await conversation.formFor(actor, button);
      if (!("fields" in found)) return { kind: "message", message: found };
      return openPrivately(occasion, button, found);
    }
    const form = formOf(button);
    if (!form) return conversation.press(actor, button);
    // An answer may be a key, and a reply in a group is there for all to read.
    if (button.action === "answer" && !isPrivate(occasion)) {
      return openPrivately(occasion, button, quoting(form, message?.text));
    }
    // Nobody can reply in a broadcast channel.
    const chat = message?.chat.type === "channel" ? user.id : at.chat;
    return forms.open(occasion, chat, button, form);
  }

  async function command(
    { user }: Occasion,
    { date }: Message,
    words: string,
  ): Promise<Answer> {
    if (Date.now() - date * SECOND > STALE_AFTER)
      return told(
        "The desk was away when you sent that command, so nothing was done. Send it again.",
      );
    const message = await conversation.command(actorOf(user), words);
    return { kind: "message", message };
  }

  async function typed(occasion: Occasion, message: Message): Promise<Answer> {
    const replied = message.reply_to_message;
    if (replied?.text?.includes(ASKING)) {
      const prompt = { ...occasion.at, id: replied.message_id };
      return forms.reply(occasion, prompt, message.text);
    }
    // In a group, people also reply to a card only to talk about it.
    if (!isPrivate(occasion)) return undefined;
    return told(
      "Nothing was done. To fill in a form, reply to its question. /desk shows what needs you.",
    );
  }

  async function onMessage(message: Message): Promise<unknown> {
    const at = { chat: message.chat.id, id: message.message_id };
    const { name, words = "" } = commandIn(message, bot.username) ?? {};
    if (name === "id") return sayUnder(bot, at, `This chat's id is ${at.chat}`);
    const asked = new Map([
      ["desk", words],
      ["start", ""],
      ["help", "help"],
    ]).get(name ?? "");
    const isReply = message.reply_to_message?.from?.username === bot.username;
    const isText = message.chat.type === "private" && message.text;
    if (asked === undefined && !isReply && !isText) return;
    const user = authorOf(message);
    if (!user) return sayUnder(bot, at, NO_AUTHOR);
    const occasion = { user, at };
    const coming =
      asked === undefined
        ? typed(occasion, message)
        : command(occasion, message, asked);
    return respond(bot, occasion, coming.catch(explain));
  }

  return async ({ message, callback_query: query }) => {
    if (message) await onMessage(message);
    if (!query?.message) return;
    const at = { chat: query.message.chat.id, id: query.message.message_id };
    const occasion = { user: query.from, at, query: query.id };
    await respond(bot, occasion, press(occasion, query).catch(explain));
  };
}
