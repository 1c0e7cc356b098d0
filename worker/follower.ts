import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import type { Hold } from "../src/holds/hold.ts";
import { lastArchived } from "../src/ledger/archive/archive.ts";
import { UnreadableFile } from "../src/ledger/archive/file.ts";
import { SecondaryConnection } from "../src/ledger/durability/secondary-connection.ts";
import {
  type Entry,
  entryOf,
  isFromLaterRelease,
  isHoldEvent,
  type RawEntry,
} from "../src/ledger/events.ts";
import { STREAM_KEY } from "../src/ledger/views/table.ts";
import { holds } from "../src/ledger/views/views.ts";
import type { Context } from "../src/operations/context.ts";
import {
  clearFailure,
  reportFailure,
} from "../src/operations/findings/failures.ts";
import { raiseFault } from "../src/operations/findings/faults.ts";
import { messageOf } from "../src/refusal.ts";
import { HOUR, SECOND } from "../src/time/duration.ts";
import { createGroup, dropIdleConsumers, GROUP } from "./group.ts";
import type { Queues } from "./queues.ts";

export interface Batch {
  entries: Entry[];
  /** The holds that they concern, by id, as they are now. */
  holds: Map<string, Hold>;
}

/** Queues the jobs that some events call for. It may see an event twice. */
export type Effect = (batch: Batch) => Promise<unknown>;

const BATCH = 200;
/** Each batch costs Redis three syncs to disk, which a waiting agent would queue behind. */
const REST_BETWEEN_BATCHES = 25;
/** Entries that a consumer has held this long were left by one that died or failed. */
const ABANDONED_AFTER = 5 * SECOND;

const STUCK = "follower:stuck";

/** Reads the ledger in a consumer group, and acknowledges entries only once their jobs are queued. */
export class Follower {
  readonly #context: Context;
  readonly #queues: Queues;
  readonly #effects: Effect[];
  readonly #redis: Redis;
  readonly #secondary: SecondaryConnection;
  readonly #name = randomUUID();
  #reclaimAt = 0;
  #tidyAt = 0;
  #hasGroup = true;
  #isClosed = false;

  constructor(context: Context, queues: Queues, effects: Effect[]) {
    this.#context = context;
    this.#queues = queues;
    this.#effects = effects;
    this.#secondary = new SecondaryConnection(queues.address, context.ledger);
    this.#redis = this.#secondary.redis;
    void this.#follow();
  }

  close(): void {
    this.#isClosed = true;
    this.#secondary.close();
  }

  async #follow(): Promise<void> {
    while (!this.#isClosed) {
      try {
        if (!this.#hasGroup) await this.#makeGroup();
        const reclaimed = await this.#reclaim();
        const entries = reclaimed ?? (await this.#readNew());
        const isDone = await this.#handle(entries);
        if (isDone && reclaimed?.length)
          await clearFailure(this.#context, STUCK);
        await this.#tidy();
        if (entries.length < BATCH) await sleep(REST_BETWEEN_BATCHES);
      } catch (err) {
        if (this.#isClosed) return;
        if (messageOf(err).startsWith("NOGROUP")) {
          this.#hasGroup = false;
          continue;
        }
        this.#context.log.warn({ err }, "cannot follow the ledger");
        await sleep(SECOND);
      }
    }
  }

  /** The API may have run before any worker, and what it stored may be in the archive by now. */
  async #makeGroup(): Promise<void> {
    const head = await this.#context.ledger.archive.head();
    const archived = lastArchived(head);
    if (archived) await this.#handleArchived(archived);
    this.#hasGroup = await createGroup(this.#redis, head);
  }

  async #handleArchived(to: string): Promise<void> {
    try {
      for await (const page of this.#context.ledger.pages({ to })) {
        if (this.#isClosed || !(await this.#handle(page)))
          throw new Error("An archived entry was not handled.");
      }
      await clearFailure(this.#context, STUCK);
    } catch (error) {
      // New calls must not wait for old files.
      if (!(error instanceof UnreadableFile)) throw error;
      await raiseFault(this.#context, {
        key: "follower:archive",
        title: "The first worker could not read the archive",
        detail: `It was passed over, so a message or webhook may be missing. ${error.message}`,
      });
    }
  }

  async #tidy(): Promise<void> {
    if (performance.now() < this.#tidyAt) return;
    this.#tidyAt = performance.now() + HOUR;
    await dropIdleConsumers(this.#redis);
  }

  async #reclaim(): Promise<RawEntry[] | undefined> {
    if (performance.now() < this.#reclaimAt) return undefined;
    const [next, entries] = (await this.#redis.xautoclaim(
      STREAM_KEY,
      GROUP,
      this.#name,
      ABANDONED_AFTER,
      "0",
      "COUNT",
      BATCH,
    )) as [string, RawEntry[]];
    if (next === "0-0" || entries.length === 0)
      this.#reclaimAt = performance.now() + SECOND;
    return entries;
  }

  async #readNew(): Promise<RawEntry[]> {
    const read = (await this.#redis.xreadgroup(
      "GROUP",
      GROUP,
      this.#name,
      "COUNT",
      BATCH,
      "BLOCK",
      SECOND,
      "STREAMS",
      STREAM_KEY,
      ">",
    )) as [string, RawEntry[]][] | null;
    return read?.[0]?.[1] ?? [];
  }

  /** False if an entry failed. That one stays unacknowledged, so it is reclaimed and tried again. */
  async #handle(raw: RawEntry[]): Promise<boolean> {
    if (raw.length === 0) return true;
    try {
      await this.#queueJobs(raw.map(entryOf));
      return true;
    } catch {
      // If Redis is away, no entry is at fault.
      await this.#context.ledger.redis.ping();
    }
    let isDone = true;
    for (const one of raw) {
      try {
        await this.#handleAlone(one);
      } catch (error) {
        if (this.#isClosed) throw error;
        isDone = false;
        const fault = {
          key: STUCK,
          title: `The worker cannot act on ledger entry ${one[0]}`,
          detail:
            "Its cards, timers, replies and webhooks wait, and it is tried again every few seconds. Run `desk doctor`, and see the worker's log.",
        };
        await reportFailure(this.#context, fault, error);
      }
    }
    return isDone;
  }

  async #handleAlone(raw: RawEntry): Promise<void> {
    let entry: Entry;
    try {
      entry = entryOf(raw);
    } catch (error) {
      // A newer worker can read that one. No second try mends a damaged one.
      if (isFromLaterRelease(raw)) throw error;
      const [id] = raw;
      await raiseFault(this.#context, {
        key: `damaged:${id}`,
        title: `Ledger entry ${id} cannot be read`,
        detail: `It was passed over, so a card, reply or webhook may be missing. ${messageOf(error)}`,
      });
      return this.#acknowledge([id]);
    }
    await this.#queueJobs([entry]);
  }

  async #queueJobs(entries: Entry[]): Promise<void> {
    const { ledger, log } = this.#context;
    const events = entries.map(({ event }) => event).filter(isHoldEvent);
    const ids = [...new Set(events.map((event) => event.hold))];
    const batch: Batch = { entries, holds: new Map() };
    await this.#queues.add(async () => {
      const found = await ledger.getMany(holds, ids);
      batch.holds = new Map(found.map((hold) => [hold.id, hold]));
      await Promise.all(this.#effects.map((effect) => effect(batch)));
    });
    await this.#acknowledge(entries.map(({ id }) => id));
    for (const { type, hold } of events) {
      const { agent, connector, action } = batch.holds.get(hold) ?? {};
      log.info({ hold, agent, tool: `${connector}.${action}` }, type);
    }
  }

  /**
   * A failover can lose the jobs, so their acknowledgement must not reach the next primary.
   * The ledger's connection, unlike ours, never sends a command again.
   */
  async #acknowledge(ids: string[]): Promise<void> {
    await this.#context.ledger.redis.xack(STREAM_KEY, GROUP, ...ids);
  }
}
