import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { archiveHead, HEAD, lastArchived } from "./archive/archive.ts";
import { compareIds } from "./entry-ids.ts";
import { entryOf, isAbout, isHoldEvent, type LedgerEvent } from "./events.ts";
import { checkWritable, connectWithOfflineQueue } from "./redis/connection.ts";
import { STREAM_KEY } from "./views/table.ts";

/** Wakes the requests that wait on holds and findings, and open pages. However many there are, it is one XREAD on one connection. */
export class Tail {
  readonly #redis: Redis;
  readonly #log: Logger;
  readonly #waiting = new Map<string, Set<() => void>>();
  readonly #listeners = new Set<(event: LedgerEvent) => void>();
  isClosed = false;

  /** `from` is the id of the last entry that is old news. */
  constructor(address: string, from: string, log: Logger) {
    this.#redis = connectWithOfflineQueue(address);
    this.#log = log;
    void this.#follow(from);
  }

  /** Calls `wake` on each event that may change the answer about an item. Returns how to stop. */
  watch(id: string, wake: () => void): () => void {
    const wakes = this.#waiting.get(id) ?? new Set();
    this.#waiting.set(id, wakes.add(wake));
    return () => {
      if (wakes.delete(wake) && wakes.size === 0) this.#waiting.delete(id);
    };
  }

  /** Calls `hear` on every event. Returns how to stop. */
  watchAll(hear: (event: LedgerEvent) => void): () => void {
    this.#listeners.add(hear);
    return () => this.#listeners.delete(hear);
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

  #notice(event: LedgerEvent): void {
    for (const hear of this.#listeners) hear(event);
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

  /** While it was cut off, entries that it had not read may have moved to the archive. */
  async #wakeIfPassedOver(position: string): Promise<void> {
    const archived = await this.#redis
      .hget(archiveHead.key, HEAD)
      .then((head) => lastArchived(head ?? ""))
      .catch(() => undefined);
    if (archived && compareIds(archived, position) > 0) this.#wakeAll();
  }

  async #follow(from: string): Promise<void> {
    let position = from;
    while (!this.isClosed) {
      try {
        const read = await this.#redis.xread(
          "COUNT",
          1000,
          "BLOCK",
          5000,
          "STREAMS",
          STREAM_KEY,
          position,
        );
        // A replica that has been left behind is silent too, and only a write makes us hang up on it.
        if (!read) await checkWritable(this.#redis).catch(() => {});
        else if (this.#waiting.size > 0) void this.#wakeIfPassedOver(position);
        for (const raw of read?.[0]?.[1] ?? []) {
          position = raw[0];
          if (this.#waiting.size + this.#listeners.size > 0)
            this.#notice(entryOf(raw).event);
        }
      } catch (err) {
        if (this.isClosed) return;
        this.#log.warn({ err }, "cannot read the ledger");
        await sleep(1000);
      }
    }
  }
}
