import { setTimeout as sleep } from "node:timers/promises";
import type { Card } from "../../src/cards/hold/card.ts";
import type { Button } from "../../src/cards/message/button.ts";
import type { Form, FormValues } from "../../src/cards/message/form.ts";
import type { Message } from "../../src/cards/message/message.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import { MINUTE, SECOND } from "../../src/time/duration.ts";

/** Seen only by the person who pressed. With `replaces`, it takes the place of the private view they pressed in. */
export type Reply =
  | { kind: "message"; message: Message; replaces?: boolean }
  /** A card that may be far too long for a message: a platform shows it in pages, or as a file. */
  | { kind: "details"; card: Card; from: Button };

/** What a listener tells of people's doings. No method rejects. */
export interface Conversation {
  /** `typed` comes from the button's form. There is no reply when the card itself will change. */
  press(
    actor: ChatActor,
    button: Button,
    typed?: FormValues,
  ): Promise<Reply | undefined>;
  /** For Edit, whose form is filled from the call: that form, or why there is none. */
  formFor(actor: ChatActor, button: Button): Promise<Form | Message>;
  command(actor: ChatActor, text: string): Promise<Message>;
}

/** The half of a platform that holds its socket. It connects, and reconnects, by itself. */
export interface Listener {
  isConnected(): boolean;
  stop(): Promise<void>;
}

/** Repeats an attempt, ever less often, until it succeeds or `signal` ends it. */
export async function persist<T>(
  attempt: () => Promise<T>,
  signal: AbortSignal,
  onFailure: (error: unknown) => void,
): Promise<T | undefined> {
  for (let wait = SECOND; !signal.aborted; wait = Math.min(wait * 2, MINUTE)) {
    try {
      return await attempt();
    } catch (error) {
      if (!signal.aborted) onFailure(error);
      await sleep(wait, undefined, { signal }).catch(() => {});
    }
  }
  return undefined;
}
