// An open form is kept in Redis, so it outlives the process that opened it.

import { randomBytes } from "node:crypto";
import type { Redis } from "ioredis";
import type { Button } from "../../src/cards/message/button.ts";
import type { Form, FormField } from "../../src/cards/message/form.ts";
import { line } from "../../src/cards/message/message.ts";
import { replyMessage } from "../../src/cards/replies.ts";
import { keepFor } from "../../src/ledger/expiring.ts";
import { orUnavailable } from "../../src/ledger/redis/connection.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import { HOUR } from "../../src/time/duration.ts";
import type { Conversation } from "../chat/listener.ts";
import type { Answer, Bot, Occasion } from "./answering.ts";
import { edit, type Place, send } from "./body.ts";
import {
  onlyFieldOf,
  promptBody,
  type Sheet,
  type SheetPress,
  sheetBody,
  versionOf,
} from "./sheet.ts";

const LIFETIME = 2 * HOUR;

const sheetKey = (id: string) => `desk:telegram:form:${id}`;
const promptKey = ({ chat, id }: Place) => `desk:telegram:prompt:${chat}:${id}`;

export function told(words: string): Answer {
  return { kind: "message", message: replyMessage(line(words)) };
}

const CLOSED = told(
  "That form is closed, or is not yours, so nothing was done. Press the button that opens it again.",
);

export function actorOf({ id }: Occasion["user"]): ChatActor {
  return { surface: "telegram", chatId: String(id) };
}

export class Forms {
  readonly #bot: Bot;
  readonly #redis: Redis;
  readonly #conversation: Conversation;

  constructor(bot: Bot, redis: Redis, conversation: Conversation) {
    this.#bot = bot;
    this.#redis = redis;
    this.#conversation = conversation;
  }

  /** Opens it in `chat`, under the pressed message if that is there too. */
  async open(
    { user, at }: Occasion,
    chat: Place["chat"],
    button: Button,
    form: Form,
  ): Promise<undefined> {
    const id = randomBytes(8).toString("hex");
    const blank = { id, button, form, pressed: at, typed: {}, prompts: {} };
    const unsent = {
      ...blank,
      user: { id: user.id, first_name: user.first_name },
    };
    const under = at.chat === chat ? at.id : undefined;
    const place = await send(this.#bot.api, chat, sheetBody(unsent), under);
    const sheet = { ...unsent, place };
    await this.#save(sheet);
    const only = onlyFieldOf(form);
    if (only) await this.#ask(sheet, only);
  }

  async press({ user }: Occasion, press: SheetPress): Promise<Answer> {
    const sheet = await this.#read(press.sheet);
    if (sheet?.user.id !== user.id) return CLOSED;
    if (press.action === "send") {
      if (press.detail === versionOf(sheet)) return this.#submit(sheet);
      await edit(this.#bot.api, sheet.place, sheetBody(sheet));
      return told("The form has changed. Read it, and press again.");
    }
    const field = press.action === "field" && sheet.form.fields[+press.detail];
    await (field ? this.#ask(sheet, field) : this.#close(sheet));
    return undefined;
  }

  async reply(
    { user }: Occasion,
    prompt: Place,
    text: string | undefined,
  ): Promise<Answer> {
    const id = await orUnavailable(this.#redis.get(promptKey(prompt)));
    const sheet = id ? await this.#read(id) : undefined;
    const field = sheet?.form.fields.find(
      ({ name }) => name === sheet.prompts[prompt.id],
    );
    if (!field || sheet?.user.id !== user.id) return CLOSED;
    if (text === undefined || text.length > field.longest)
      return told(
        `Nothing was done. Reply again, with a text of up to ${field.longest} characters.`,
      );
    sheet.typed[field.name] = text;
    if (onlyFieldOf(sheet.form)) return this.#submit(sheet);
    await this.#save(sheet);
    await edit(this.#bot.api, sheet.place, sheetBody(sheet));
    await this.#remove(prompt.chat, [prompt.id]);
    return undefined;
  }

  async #ask(sheet: Sheet, field: FormField): Promise<void> {
    const { chat, id } = sheet.place;
    const body = promptBody(sheet, field);
    const prompt = await send(this.#bot.api, chat, body, id);
    sheet.prompts[prompt.id] = field.name;
    await Promise.all([
      this.#save(sheet),
      keepFor(this.#redis, promptKey(prompt), sheet.id, LIFETIME),
    ]);
  }

  /** It closes only after the press, so a reply that comes again after a crash is still taken. */
  async #submit(sheet: Sheet): Promise<Answer> {
    const { user, button, typed, pressed } = sheet;
    const reply = await this.#conversation.press(actorOf(user), button, typed);
    await this.#close(sheet).catch(() => {});
    return reply && { ...reply, pressed };
  }

  async #close({ id, place, prompts }: Sheet): Promise<void> {
    await orUnavailable(this.#redis.del(sheetKey(id)));
    const ids = [place.id, ...Object.keys(prompts).map(Number)];
    await this.#remove(place.chat, ids);
  }

  /** One that stays is only clutter. */
  async #remove(chat: Place["chat"], ids: number[]): Promise<void> {
    await this.#bot.api.deleteMessages(chat, ids).catch(() => {});
  }

  async #read(id: string): Promise<Sheet | undefined> {
    const json = await orUnavailable(this.#redis.get(sheetKey(id)));
    return json ? JSON.parse(json) : undefined;
  }

  async #save(sheet: Sheet): Promise<void> {
    const json = JSON.stringify(sheet);
    await keepFor(this.#redis, sheetKey(sheet.id), json, LIFETIME);
  }
}
