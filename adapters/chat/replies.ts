// What a person is shown after a press or a command, and when.
import pTimeout from "p-timeout";
import { type Card, messageOfCard } from "../../src/cards/hold/card.ts";
import type { Button } from "../../src/cards/message/button.ts";
import type { Form, FormValues } from "../../src/cards/message/form.ts";
import {
  type Block,
  buttonRow,
  type Line,
  line,
  type Message,
} from "../../src/cards/message/message.ts";
import { plainText } from "../../src/cards/message/plain-text.ts";
import type { Fullness } from "../../src/cards/platform.ts";
import { replyMessage } from "../../src/cards/replies.ts";
import type { Context } from "../../src/operations/context.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import { SECOND } from "../../src/time/duration.ts";

/** Who is acting in chat, and how much fits in a message on their platform. */
export interface ChatRequest {
  context: Context;
  actor: ChatActor;
  fullness: Fullness;
}

export interface MessageReply {
  kind: "message";
  message: Message;
  /** It takes the place of the private message in which the person pressed. */
  replaces?: boolean;
}

/** Only the person who acted sees a reply. */
export type Reply =
  | MessageReply
  /** A card that may be too long for one message. A platform shows it in pages or as a file. */
  | { kind: "details"; card: Card; from: Button };

/** A button such as Deny or Edit does nothing until this form is submitted. */
export interface FormReply {
  kind: "form";
  form: Form;
  button: Button;
}

/** A listener passes on what people do. No method rejects, and there is no reply if the card shows the result. */
export interface Conversation {
  press(
    actor: ChatActor,
    button: Button,
  ): Promise<Reply | FormReply | undefined>;
  submit(
    actor: ChatActor,
    button: Button,
    values: FormValues,
  ): Promise<Reply | undefined>;
  /** `text` is what follows `/desk`. */
  command(actor: ChatActor, text: string): Promise<MessageReply>;
}

/** A reply is a whole message, or just its content. */
type Content = Message | Line | Block[];

export function newMessage(content: Content): MessageReply {
  if ("blocks" in content) return { kind: "message", message: content };
  return newMessage({ ...replyMessage(), blocks: [content].flat() });
}

export function inPlace(content: Content): MessageReply {
  return { ...newMessage(content), replaces: true };
}

export function textReply(text: string): MessageReply {
  return newMessage(line(text));
}

/** A card that is too long for a message, as a text file and a message with the card's buttons. */
export function cardAsFile(card: Card) {
  const whole = messageOfCard(card);
  const advice = line(
    "The whole call does not fit in a message, so it is in this file. Read it to the end.",
  );
  return {
    name: "call.txt",
    content: Buffer.from(`${plainText(whole.blocks, Date.now())}\n`),
    message: { ...whole, blocks: [advice, ...buttonRow(card.buttons)] },
  };
}

/** Half of the 3 seconds that a platform allows. The rest is for the network. */
export const ACK_TIMEOUT_MS = 1.5 * SECOND;

/** The wording stays true even if the process dies straight afterwards. */
export const UNCONFIRMED = textReply(
  "This is taking longer than usual, and is not confirmed yet. If nothing changes and no answer follows within a minute, try again.",
);

interface Responder<R> {
  /** Acknowledges the press, and shows the reply if there is one. */
  acknowledge(reply: R | MessageReply): Promise<unknown>;
  /** Shows a reply that came after the acknowledgement. */
  followUp(reply: NonNullable<R>): Promise<unknown>;
  timeoutMs?: number;
}

/**
 * Acknowledges a press only once its result is stored, so that the platform itself reports a press
 * that a crash has lost. If storing takes too long, the person is told that it is not confirmed.
 */
export async function respond<R>(
  pending: Promise<R>,
  { acknowledge, followUp, timeoutMs = ACK_TIMEOUT_MS }: Responder<R>,
): Promise<void> {
  const first = await pTimeout(pending, {
    milliseconds: timeoutMs,
    fallback: () => UNCONFIRMED,
  });
  if (first !== UNCONFIRMED) {
    await acknowledge(first);
    return;
  }
  // The real reply is worth sending even if this notice fails.
  await acknowledge(UNCONFIRMED).catch(() => {});
  const reply = await pending;
  if (reply) await followUp(reply);
}
