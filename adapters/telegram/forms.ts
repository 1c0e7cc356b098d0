// Telegram has no forms. One is imitated by a message with a button for each field, which the person
// fills in by replying to a prompt. An open form is kept in Redis, so that it survives a restart.
import { randomBytes } from "node:crypto";
import type { Api } from "grammy";
import type { Redis } from "ioredis";
import type { FormField } from "../../src/cards/message/form.ts";
import { ExpiringStore, PLAIN_TEXT } from "../../src/ledger/expiring.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import { HOUR } from "../../src/time/duration.ts";
import {
  type Conversation,
  type FormReply,
  textReply,
} from "../chat/replies.ts";
import { edit, type MessageRef, send } from "./body.ts";
import {
  type FormPress,
  formBody,
  type OpenForm,
  onlyFieldOf,
  promptBody,
  versionOf,
} from "./form-messages.ts";
import type { Interaction, TelegramReply } from "./replies.ts";

const LIFETIME_MS = 2 * HOUR;

const openForms = new ExpiringStore<OpenForm>("telegram:form", LIFETIME_MS);
/** The id of the form that each prompt belongs to. */
const formIds = new ExpiringStore("telegram:prompt", LIFETIME_MS, PLAIN_TEXT);
const promptKey = ({ chat, id }: MessageRef) => `${chat}:${id}`;

const CLOSED = textReply(
  "That form is closed, or is not yours, so nothing was done. Press the button that opens it again.",
);

export function actorOf({ id }: Interaction["user"]): ChatActor {
  return { surface: "telegram", chatId: String(id) };
}

export function telegramForms(
  api: Api,
  redis: Redis,
  conversation: Conversation,
) {
  const save = (open: OpenForm) => openForms.set(redis, open.id, open);
  const redraw = (open: OpenForm) => edit(api, open.place, formBody(open));
  /** A message that cannot be deleted is only clutter. */
  const remove = (chat: MessageRef["chat"], ids: number[]) =>
    api.deleteMessages(chat, ids).catch(() => {});

  async function askFor(open: OpenForm, field: FormField) {
    const { chat, id } = open.place;
    const prompt = await send(api, chat, promptBody(open, field), id);
    open.prompts[prompt.id] = field.name;
    await Promise.all([
      save(open),
      formIds.set(redis, promptKey(prompt), open.id),
    ]);
  }

  async function close({ id, place, prompts }: OpenForm) {
    await openForms.delete(redis, id);
    await remove(place.chat, [place.id, ...Object.keys(prompts).map(Number)]);
  }

  async function submit(open: OpenForm): Promise<TelegramReply | undefined> {
    const { user, button, typed, pressed } = open;
    const reply = await conversation.submit(actorOf(user), button, typed);
    // The form closes last, so that a reply which Telegram sends again after a crash still counts.
    await close(open).catch(() => {});
    return reply && { ...reply, pressed };
  }

  return {
    /** Opens the form in `chat`, under the pressed message if that is in the same chat. */
    async open(
      { user, at }: Interaction,
      chat: MessageRef["chat"],
      { form, button }: FormReply,
    ) {
      const unsent = {
        id: randomBytes(8).toString("hex"),
        user: { id: user.id, first_name: user.first_name },
        button,
        form,
        pressed: at,
        typed: {},
        prompts: {},
      };
      const under = at.chat === chat ? at.id : undefined;
      const open = {
        ...unsent,
        place: await send(api, chat, formBody(unsent), under),
      };
      await save(open);
      const onlyField = onlyFieldOf(form);
      if (onlyField) await askFor(open, onlyField);
    },

    async press({ user }: Interaction, { formId, action, detail }: FormPress) {
      const open = await openForms.get(redis, formId);
      if (open?.user.id !== user.id) return CLOSED;
      if (action === "send") {
        if (detail === versionOf(open)) return submit(open);
        await redraw(open);
        return textReply("The form has changed. Read it, and press again.");
      }
      const field = action === "field" && open.form.fields[Number(detail)];
      await (field ? askFor(open, field) : close(open));
      return undefined;
    },

    /** Takes a person's reply to a prompt as the value of its field. */
    async fillIn({ user }: Interaction, prompt: MessageRef, text?: string) {
      const id = await formIds.get(redis, promptKey(prompt));
      const open = id ? await openForms.get(redis, id) : undefined;
      const field = open?.form.fields.find(
        ({ name }) => name === open.prompts[prompt.id],
      );
      if (!field || open?.user.id !== user.id) return CLOSED;
      if (text === undefined || text.length > field.longest)
        return textReply(
          `Nothing was done. Reply again, with a text of up to ${field.longest} characters.`,
        );
      open.typed[field.name] = text;
      if (onlyFieldOf(open.form)) return submit(open);
      await save(open);
      await redraw(open);
      await remove(prompt.chat, [prompt.id]);
      return undefined;
    },
  };
}
