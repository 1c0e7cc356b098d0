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
import { type Periodic, runPeriodically } from "../src/time/periodic.ts";
import { createGroup, dropIdleConsumers, GROUP } from "./group.ts";
import type { Queues } from "./queues.ts";

export interface Batch {
  entries: Entry[];
  /** The holds that the entries are about, by id, in their current state. */
  holds: Map<string, Hold>;
}

/** The batch's events that are about a hold, each with its entry's id and that hold. */
export function holdEventsIn({ entries, holds }: Batch) {
  return entries.flatMap(({ id, event }) => {
    if (!isHoldEvent(event)) return [];
    const hold = holds.get(event.hold);
    return hold ? { id, event, hold } : [];
  });
}

/** Queues the jobs that some events call for. It may be given the same event twice. */
export type Handler = (batch: Batch) => Promise<unknown>;

const BATCH_SIZE = 200;
/** Each batch costs Redis three syncs to disk, which delay agents' requests. A pause makes batches larger. */
const PAUSE_BETWEEN_BATCHES_MS = 25;
/** An entry that is unacknowledged for this long belongs to a worker that died, or that failed on it. */
const ABANDONED_AFTER_MS = 5 * SECOND;

const STUCK = "follower:stuck";

/** Reads the ledger in a consumer group, and acknowledges entries only once their jobs are queued. */
export class Follower {
  readonly #context: Context;
  readonly #queues: Queues;
  readonly #handlers: Handler[];
  readonly #redis: Redis;
  readonly #secondary: SecondaryConnection;
  readonly #name = randomUUID();
  readonly #cleanUp: Periodic;
  #reclaimAt = 0;
  #hasGroup = true;
  #isClosed = false;

  constructor(context: Context, queues: Queues, handlers: Handler[]) {
    this.#context = context;
    this.#queues = queues;
    this.#handlers = handlers;
    this.#secondary = new SecondaryConnection(queues.address, context.ledger);
    this.#redis = this.#secondary.redis;
    this.#cleanUp = runPeriodically(
      HOUR,
      () => dropIdleConsumers(this.#redis),
      (err) => context.log.debug({ err }, "cannot drop idle consumers"),
    );
    void this.#cleanUp.runNow();
    void this.#follow();
  }

  close(): void {
    this.#isClosed = true;
    void this.#cleanUp.stop();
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
        if (entries.length < BATCH_SIZE) await sleep(PAUSE_BETWEEN_BATCHES_MS);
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

  /** The API may have run before any worker did, so unhandled entries may already be in the archive. */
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
      // Go on without an unreadable file, so that new calls still get their cards.
      if (!(error instanceof UnreadableFile)) throw error;
      await raiseFault(this.#context, {
        key: "follower:archive",
        title: "The first worker could not read the archive",
        detail: `It was skipped, so a message or webhook may be missing. ${error.message}`,
      });
    }
  }

  /** Takes over abandoned entries. Returns undefined if it is too soon to look again. */
  async #reclaim(): Promise<RawEntry[] | undefined> {
    if (performance.now() < this.#reclaimAt) return undefined;
    const [next, entries] = (await this.#redis.xautoclaim(
      STREAM_KEY,
      GROUP,
      this.#name,
      ABANDONED_AFTER_MS,
      "0",
      "COUNT",
      BATCH_SIZE,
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
      BATCH_SIZE,
      "BLOCK",
      SECOND,
      "STREAMS",
      STREAM_KEY,
      ">",
    )) as [string, RawEntry[]][] | null;
    return read?.[0]?.[1] ?? [];
  }

  /** Returns false if an entry failed. That one stays unacknowledged, so it is reclaimed and tried again. */
  async #handle(raw: RawEntry[]): Promise<boolean> {
    if (raw.length === 0) return true;
    try {
      await this.#queueJobs(raw.map(entryOf));
      return true;
    } catch {
      // If Redis is down, this throws. Otherwise find the entry at fault by handling them one by one.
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
      // Leave an entry in a later format to a newer worker. Skip a damaged one, which no retry will fix.
      if (isFromLaterRelease(raw)) throw error;
      const [id] = raw;
      await raiseFault(this.#context, {
        key: `damaged:${id}`,
        title: `Ledger entry ${id} cannot be read`,
        detail: `It was skipped, so a card, reply or webhook may be missing. ${messageOf(error)}`,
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
      await Promise.all(this.#handlers.map((handler) => handler(batch)));
    });
    await this.#acknowledge(entries.map(({ id }) => id));
    for (const { type, hold } of events) {
      const { agent, connector, action } = batch.holds.get(hold) ?? {};
      log.info({ hold, agent, tool: `${connector}.${action}` }, type);
    }
  }

  /**
   * If a failover loses the jobs, the acknowledgement must be lost with them. So it goes over the
   * ledger's connection, which unlike ours never resends a command to the new primary.
   */
  async #acknowledge(ids: string[]): Promise<void> {
    await this.#context.ledger.redis.xack(STREAM_KEY, GROUP, ...ids);
  }
}
