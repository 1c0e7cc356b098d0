import type { Api } from "grammy";
import type {
  ForceReply,
  InlineKeyboardButton,
  InlineKeyboardMarkup,
} from "grammy/types";
import {
  type Button,
  emphasisOf,
  encodeButton,
  labelOf,
} from "../../src/cards/message/button.ts";
import type { Block, Message } from "../../src/cards/message/message.ts";
import { isAnswer } from "../chat/errors.ts";
import { keepDiacritics, Text } from "./text.ts";

export const MAX_CHARACTERS = 4096;
/** Telegram silently drops further entities, and text that was in code could then become a link. */
const MAX_ENTITIES = 100;
const MAX_BUTTONS = 100;
/** How many characters a phone shows in a row of buttons, which share its width equally. */
const ROW_CHARACTERS = 36;

const BUTTON_STYLES = { primary: "success", danger: "danger" } as const;

export interface Body<Markup = InlineKeyboardMarkup> {
  text: Text;
  markup: Markup;
}

/** Identifies a message that has been sent. */
export interface MessageRef {
  chat: number | string;
  id: number;
}

function turnsPages({ item, label }: Button): boolean {
  return !item && !label;
}

/**
 * Numbers the parts of a message that have their own buttons, such as the rows of a list. A part's
 * number is stored under the index of its first block, and under that of each row of its buttons.
 */
function numbersOf(blocks: Block[]): Map<number, number> {
  const numbers = new Map<number, number>();
  let count = 0;
  let start = 0;
  for (const [index, block] of blocks.entries()) {
    if (block.kind === "buttons" && !block.buttons.every(turnsPages)) {
      if (start < index) numbers.set(start, ++count);
      numbers.set(index, count);
    }
    const isHeading = block.kind === "line" && block.style === "heading";
    if (isHeading || block.kind === "buttons" || block.kind === "divider")
      start = index + 1;
  }
  return count > 1 ? numbers : new Map();
}

function rowsOf(buttons: Button[], number?: number): InlineKeyboardButton[][] {
  const keys = buttons.map((button) => {
    const emphasis = emphasisOf(button);
    return {
      text: (number ? `${number} · ` : "") + keepDiacritics(labelOf(button)),
      callback_data: encodeButton(button),
      style: emphasis && BUTTON_STYLES[emphasis],
    };
  });
  // A list row's buttons stay on one line, so that answering it moves no other button under the finger.
  if (number && buttons.every(({ label }) => !label)) return [keys];
  const rows: InlineKeyboardButton[][] = [];
  for (const key of keys) {
    const row = [...(rows.at(-1) ?? []), key];
    const widest = Math.max(...row.map(({ text }) => text.length));
    if (rows.length > 0 && widest * row.length <= ROW_CHARACTERS)
      rows.splice(-1, 1, row);
    else rows.push([key]);
  }
  return rows;
}

/** Buttons can only go below the whole text, so a list's rows and their buttons get numbers. */
export function bodyOf({ blocks, notification }: Message): Body {
  const numbers = numbersOf(blocks);
  const text = new Text();
  const keyboard: InlineKeyboardButton[][] = [];
  for (const [index, block] of blocks.entries()) {
    const number = numbers.get(index);
    if (block.kind === "buttons") {
      keyboard.push(...rowsOf(block.buttons, number));
      continue;
    }
    text.next();
    if (number) text.own(`[${number}] `, "bold");
    if (block.kind === "line") text.line(block);
    if (block.kind === "field") text.field(block);
  }
  if (!text.text) text.untrusted(notification);
  return { text, markup: { inline_keyboard: keyboard } };
}

export function fullness(message: Message): number {
  const { text, markup } = bodyOf(message);
  return Math.max(
    text.text.length / MAX_CHARACTERS,
    text.entities.length / MAX_ENTITIES,
    markup.inline_keyboard.flat().length / MAX_BUTTONS,
  );
}

function optionsOf<Markup>({ text, markup }: Body<Markup>) {
  return {
    entities: text.entities,
    reply_markup: markup,
    // A link preview would fetch a sign-in link, and so use it up.
    link_preview_options: { is_disabled: true },
  };
}

/** `under` is a message of the same chat to quote. */
export async function send(
  api: Api,
  chat: MessageRef["chat"],
  body: Body<InlineKeyboardMarkup | ForceReply>,
  under?: number,
): Promise<MessageRef> {
  const sent = await api.sendMessage(chat, body.text.text, {
    ...optionsOf(body),
    ...(under && {
      reply_parameters: {
        message_id: under,
        allow_sending_without_reply: true,
      },
    }),
  });
  return { chat, id: sent.message_id };
}

export async function edit(api: Api, { chat, id }: MessageRef, body: Body) {
  await api
    .editMessageText(chat, id, body.text.text, optionsOf(body))
    .catch((error) => {
      if (!isAnswer(error, /message is not modified/)) throw error;
    });
}
