import type { Message } from "./message/message.ts";

/** How much of a platform's tightest limit a message uses. Above 1, the platform would refuse it. */
export type Fullness = (message: Message) => number;

/** Renders the message at each size in turn, and returns the first that fits, or else the last. */
export function firstThatFits<Size>(
  sizes: Size[],
  fullness: Fullness,
  render: (size: Size) => Message,
): Message {
  const fitting = sizes.find((size) => fullness(render(size)) <= 1);
  return render(fitting ?? (sizes.at(-1) as Size));
}

/**
 * How workers reach a chat platform. No method retries, and each fails with a DeliveryError. `key`
 * identifies what is posted, and is hidden in the message so that `find` can recognise it.
 */
export interface Platform {
  name: string;
  title: string;
  fullness: Fullness;
  /** Tries the token. */
  check(): Promise<void>;
  /** The id of the channel for direct messages to this person. */
  openDm(chatId: string): Promise<string>;
  /**
   * For a platform that allows more in an update than in a post. If false, a smaller message is
   * posted and then updated.
   */
  canPost?(message: Message): boolean;
  /** Gives the new message's id. */
  post(channel: string, message: Message, key: string): Promise<string>;
  update(channel: string, id: string, message: Message): Promise<void>;
  /** The id of the bot's own message with this key, if one was posted after `since`. */
  find(
    channel: string,
    key: string,
    since: number,
  ): Promise<string | undefined>;
}

export type DeliveryErrorKind =
  /** A rate limit. Nothing was done. */
  | "limited"
  /** A limit on this message alone. Nothing was done, and others need not wait. */
  | "busy"
  /** No answer, or a server error. It may have been done. */
  | "unsure"
  /** The message is not there any more. */
  | "gone"
  /** The message is there, but can no longer be changed. */
  | "frozen"
  /** The platform will not take this content. A smaller message may pass. */
  | "content"
  /** Someone must fix something first, such as a missing invitation, a missing scope or closed DMs. */
  | "refused";

/** Its message names the cause and, where there is one, the fix. */
export class DeliveryError extends Error {
  override name = "DeliveryError";
  readonly kind: DeliveryErrorKind;
  /** Milliseconds, when the platform said how long to wait. */
  readonly retryAfter?: number;

  constructor(kind: DeliveryErrorKind, message: string, retryAfter?: number) {
    super(message);
    this.kind = kind;
    this.retryAfter = retryAfter;
  }
}
