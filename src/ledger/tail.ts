import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { archiveHead, HEAD, lastArchived } from "./archive/archive.ts";
import { compareIds } from "./entry-ids.ts";
import { entryOf, isAbout, isHoldEvent, type LedgerEvent } from "./events.ts";
import { checkWritable, connectWithOfflineQueue } from "./redis/connection.ts";
import { STREAM_KEY } from "./views/table.ts";

/**
 * Follows the end of the ledger, to wake the requests that wait on a hold or a finding, and to update
 * open web pages. One blocking XREAD serves all of them.
 */
export class Tail {
  readonly #redis: Redis;
  readonly #log: Logger;
  readonly #waiting = new Map<string, Set<() => void>>();
  readonly #listeners = new Set<(event: LedgerEvent) => void>();
  isClosed = false;

  /** It reports the entries after the one with the id `from`. */
  constructor(address: string, from: string, log: Logger) {
    this.#redis = connectWithOfflineQueue(address);
    this.#log = log;
    void this.#follow(from);
  }

  /** Calls `wake` on each event that may change the hold or finding `id`. Returns a function that stops it. */
  watch(id: string, wake: () => void): () => void {
    const wakes = this.#waiting.get(id) ?? new Set();
    this.#waiting.set(id, wakes.add(wake));
    return () => {
      if (wakes.delete(wake) && wakes.size === 0) this.#waiting.delete(id);
    };
  }

  /** Calls `listener` on every event. Returns a function that stops it. */
  watchAll(listener: (event: LedgerEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(): void {
    this.isClosed = true;
    this.#redis.disconnect();
    this.#wakeAll();
  }

  #wakeAll(): void {
    for (const wakes of this.#waiting.values())
      for (const wake of wakes) wake();
  }

  #dispatch(event: LedgerEvent): void {
    for (const listener of this.#listeners) listener(event);
    if (isHoldEvent(event)) {
      for (const wake of this.#waiting.get(event.hold) ?? []) wake();
    } else if (isAbout("finding", event)) {
      for (const wake of this.#waiting.get(event.finding) ?? []) wake();
    } else if (
      isAbout("pause", event) ||
      isAbout("history", event) ||
      event.type === "policy.changed"
    ) {
      this.#wakeAll();
    }
  }

  /** While the connection was down, unread entries may have been archived. Anything may have changed then. */
  async #wakeAllIfEntriesMissed(cursor: string): Promise<void> {
    const archived = await this.#redis
      .hget(archiveHead.key, HEAD)
      .then((head) => lastArchived(head ?? ""))
      .catch(() => undefined);
    if (archived && compareIds(archived, cursor) > 0) this.#wakeAll();
  }

  async #follow(from: string): Promise<void> {
    let cursor = from;
    while (!this.isClosed) {
      try {
        const read = await this.#redis.xread(
          "COUNT",
          1000,
          "BLOCK",
          5000,
          "STREAMS",
          STREAM_KEY,
          cursor,
        );
        // Silence may mean that the server has become a replica. Only a failed write makes us reconnect.
        if (!read) await checkWritable(this.#redis).catch(() => {});
        else if (this.#waiting.size > 0)
          void this.#wakeAllIfEntriesMissed(cursor);
        for (const raw of read?.[0]?.[1] ?? []) {
          cursor = raw[0];
          if (this.#waiting.size + this.#listeners.size > 0)
            this.#dispatch(entryOf(raw).event);
        }
      } catch (err) {
        if (this.isClosed) return;
        this.#log.warn({ err }, "cannot read the ledger");
        await sleep(1000);
      }
    }
  }
}
