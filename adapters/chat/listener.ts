import { setTimeout as sleep } from "node:timers/promises";
import pTimeout from "p-timeout";
import type { Logger } from "pino";
import { messageOf } from "../../src/refusal.ts";
import { MINUTE, SECOND } from "../../src/time/duration.ts";
import { ACK_TIMEOUT_MS } from "./replies.ts";

/** Receives presses and commands from a platform. It connects and reconnects by itself. */
export interface Listener {
  isConnected(): boolean;
  stop(): Promise<void>;
}

/** A listener's background work: its attempts to connect, and the presses that it is handling. */
export class ListenerTasks {
  readonly #title: string;
  readonly #log: Logger;
  readonly #stopping = new AbortController();
  readonly #handling = new Set<Promise<unknown>>();
  readonly signal: AbortSignal = this.#stopping.signal;

  constructor(title: string, log: Logger) {
    this.#title = title;
    this.#log = log;
  }

  /**
   * Repeats `attempt` with a growing delay until it succeeds, or gives undefined if the listener
   * stops first. p-retry would discard a result that comes during a stop, and with it a press.
   */
  async retry<T>(goal: string, attempt: () => Promise<T>) {
    const { signal } = this;
    for (let wait = SECOND; !signal.aborted; wait *= 2) {
      try {
        return await attempt();
      } catch (error) {
        const message = `Cannot ${goal}, and will try again: ${messageOf(error)}`;
        if (!signal.aborted) this.#log.warn(message);
        await sleep(Math.min(wait, MINUTE), null, { signal }).catch(() => {});
      }
    }
    return undefined;
  }

  /** Tracks the handling of one press or command, and logs its failure. */
  async handle(handling: Promise<unknown>): Promise<void> {
    this.#handling.add(handling);
    try {
      await handling;
    } catch (error) {
      this.#log.warn(`Could not answer in ${this.#title}: ${messageOf(error)}`);
    } finally {
      this.#handling.delete(handling);
    }
  }

  /** Ends the retries, and gives the presses in hand a moment to finish. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await waitBriefly(Promise.allSettled(this.#handling));
  }
}

/** Waits for `work`, but no longer than a press may wait for its acknowledgement. */
export async function waitBriefly(work: Promise<unknown>): Promise<void> {
  await pTimeout(work, { milliseconds: ACK_TIMEOUT_MS, message: false });
}
