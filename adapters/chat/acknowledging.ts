// Neither platform sends a press twice. Until it is acknowledged, though, the platform itself tells
// the person if the process dies. So a press is stored first, for as long as that can wait.
import { setTimeout as sleep } from "node:timers/promises";
import { line } from "../../src/cards/message/message.ts";
import { replyMessage } from "../../src/cards/replies.ts";
import { SECOND } from "../../src/time/duration.ts";

/** Half of a platform's 3 seconds. The rest is for the way here and back. */
const PATIENCE = 1.5 * SECOND;

/** Goes with an acknowledgement that could not wait, and stays true if the process then dies. */
export const UNCONFIRMED = replyMessage(
  line(
    "This is taking longer than usual, and is not confirmed yet. If nothing changes and no answer follows within a minute, try again.",
  ),
);

/** Waits until `work` ends or the acknowledgement is due, and says whether it ended. */
export function endsInTime(work: Promise<unknown>): Promise<boolean> {
  return Promise.race([
    work.then(() => true),
    sleep(PATIENCE, false, { ref: false }),
  ]);
}

/** The presses being handled, so that a listener can finish them before it hangs up. */
export class Underway {
  readonly #all = new Set<Promise<unknown>>();

  async add(handling: Promise<unknown>): Promise<void> {
    this.#all.add(handling);
    await handling.finally(() => this.#all.delete(handling));
  }

  async finish(): Promise<void> {
    await endsInTime(Promise.allSettled(this.#all));
  }
}
