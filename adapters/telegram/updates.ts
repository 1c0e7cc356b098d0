import type { CallbackQuery, Message, Update } from "grammy/types";
import { decodeButton } from "../../src/cards/message/button.ts";
import type { Context } from "../../src/operations/context.ts";
import { messageOf } from "../../src/refusal.ts";
import { shorten } from "../../src/text/shorten.ts";
import { MINUTE, SECOND } from "../../src/time/duration.ts";
import { isAnswer } from "../chat/errors.ts";
import {
  type Conversation,
  type FormReply,
  textReply,
} from "../chat/replies.ts";
import { authorOf, commandIn } from "./commands.ts";
import { PROMPT_MARK, readFormPress } from "./form-messages.ts";
import { actorOf, telegramForms } from "./forms.ts";
import {
  answer,
  type Bot,
  DM_CLOSED,
  type Interaction,
  isPrivate,
  sendUnder,
  startFirst,
} from "./replies.ts";

/** Telegram keeps a message for a day, and yesterday's /desk resume must not end today's pause. */
const STALE_AFTER_MS = 5 * MINUTE;
const QUOTED_CHARACTERS = 200;

const NO_AUTHOR =
  "I cannot tell who sent that, so nothing was done. Type it yourself, and not as an anonymous admin.";
const STALE = textReply(
  "The desk was away when you sent that command, so nothing was done. Send it again.",
);
const NOT_A_COMMAND = textReply(
  "Nothing was done. To fill in a form, reply to its question. /desk shows what needs you.",
);

/** A form that opens in another chat than its card has to say which card it is about. */
function quotingCard(reply: FormReply, cardText = ""): FormReply {
  const quote = shorten(cardText.replace(/\s+/g, " "), QUOTED_CHARACTERS);
  const fields = reply.form.fields.map((field) => ({
    ...field,
    hint: `${field.hint} The card: ${quote}`,
  }));
  return { ...reply, form: { ...reply.form, fields } };
}

/** Gives the function that passes a press, a reply or a command to the conversation. */
export function updateHandler(
  bot: Bot,
  conversation: Conversation,
  { ledger, log }: Context,
): (update: Update) => Promise<void> {
  const forms = telegramForms(bot.api, ledger.redis, conversation);

  function explain(error: unknown) {
    if (isAnswer(error, DM_CLOSED)) return textReply(startFirst(bot));
    log.warn(`A form in Telegram failed: ${messageOf(error)}`);
    return textReply("That did not go through. Check /desk, and try again.");
  }

  async function openForm(
    interaction: Interaction,
    reply: FormReply,
    card: CallbackQuery["message"],
  ) {
    const { user, at } = interaction;
    const { action } = reply.button;
    // An edit or an answer may contain a secret, and everyone in a group can read a reply there.
    if ((action === "edit" || action === "answer") && !isPrivate(interaction)) {
      const form = action === "answer" ? quotingCard(reply, card?.text) : reply;
      await forms.open(interaction, user.id, form);
      return textReply(
        `The form is in your private chat with @${bot.username}.`,
      );
    }
    // Nobody can reply in a broadcast channel.
    const chat = card?.chat.type === "channel" ? user.id : at.chat;
    await forms.open(interaction, chat, reply);
    return undefined;
  }

  async function press(
    interaction: Interaction,
    { data = "", message }: CallbackQuery,
  ) {
    const formPress = readFormPress(data);
    if (formPress) return forms.press(interaction, formPress);
    const button = decodeButton(data);
    if (!button)
      return textReply("That button is not known, so nothing was done.");
    const reply = await conversation.press(actorOf(interaction.user), button);
    if (reply?.kind !== "form") return reply;
    return openForm(interaction, reply, message);
  }

  /** `words` is undefined if the message is not a /desk command. */
  async function replyTo(
    interaction: Interaction,
    message: Message,
    words?: string,
  ) {
    if (words !== undefined) {
      if (Date.now() - message.date * SECOND > STALE_AFTER_MS) return STALE;
      return conversation.command(actorOf(interaction.user), words);
    }
    const replied = message.reply_to_message;
    if (replied?.text?.includes(PROMPT_MARK)) {
      const prompt = { chat: message.chat.id, id: replied.message_id };
      return forms.fillIn(interaction, prompt, message.text);
    }
    // In a group, people also reply to a card just to discuss it.
    return isPrivate(interaction) ? NOT_A_COMMAND : undefined;
  }

  async function onMessage(message: Message): Promise<unknown> {
    const at = { chat: message.chat.id, id: message.message_id };
    const { name = "", words = "" } = commandIn(message, bot.username) ?? {};
    if (name === "id")
      return sendUnder(bot, at, `This chat's id is ${at.chat}`);
    // /start means /desk, and /help means /desk help.
    const deskWords = new Map([
      ["desk", words],
      ["start", ""],
      ["help", "help"],
    ]).get(name);
    const isReply = message.reply_to_message?.from?.username === bot.username;
    const isPrivateText = message.chat.type === "private" && message.text;
    if (deskWords === undefined && !isReply && !isPrivateText) return;
    const user = authorOf(message);
    if (!user) return sendUnder(bot, at, NO_AUTHOR);
    const interaction = { user, at };
    const pending = replyTo(interaction, message, deskWords).catch(explain);
    return answer(bot, interaction, pending);
  }

  return async ({ message, callback_query: query }) => {
    if (message) await onMessage(message);
    if (!query?.message) return;
    const at = { chat: query.message.chat.id, id: query.message.message_id };
    const interaction = { user: query.from, at, queryId: query.id };
    await answer(bot, interaction, press(interaction, query).catch(explain));
  };
}
