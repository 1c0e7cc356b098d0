// Reads the ledger: records, indexes and entries, from Redis or else from the archive.
import type { Redis } from "ioredis";
import { Archive, archiveHead, HEAD, lastArchived } from "./archive/archive.ts";
import { isFrom, NO_ENTRY, type Range } from "./entry-ids.ts";
import { type Entry, entryOf, type RawEntry } from "./events.ts";
import { orUnavailable } from "./redis/connection.ts";
import { pairsOf } from "./redis/replies.ts";
import {
  DIRECTORY_KEY,
  INDEX_PREFIX,
  recordOf,
  STREAM_KEY,
  type Table,
} from "./views/table.ts";

/** Pages are small because one entry can hold a call of 1 MiB. */
export const PAGE_SIZE = 100;

export interface Lookup {
  /** The record's JSON, or the empty string if there is none. */
  json: string;
  /** Set if Redis lacks the record: the archive's head at the time of the lookup. */
  head?: string;
  /** Set if the record may be in an archive file that cannot be read. */
  failure?: unknown;
}

/** Parses a lookup's record. Throws if the table needs the archive and that cannot be read. */
export function recordIn<T>(table: Table<T>, { json, failure }: Lookup) {
  if (failure && table.moves === "needed") throw failure;
  return recordOf<T>(json);
}

/** The record reads of one turn of the event loop, by the key of their table. */
interface ReadBatch {
  ids: Map<string, Set<string>>;
  replies: Promise<Map<string, Promise<Map<string, string>>>>;
}

/**
 * Record reads are batched into one HMGET for each table, but never cached. Each is sent after it
 * was asked for, so a revoked token or a pause takes effect at once.
 */
export class Reader {
  readonly redis: Redis;
  readonly archive: Archive;
  #batch?: ReadBatch;

  constructor(redis: Redis, { archiveDir }: { archiveDir?: string } = {}) {
    this.redis = redis;
    this.archive = new Archive(redis, archiveDir);
  }

  async get<T>(table: Table<T>, id: string): Promise<T | undefined> {
    return recordIn(table, await this.lookUp(table, id));
  }

  /** Returns the records that exist, in the order asked for. */
  async getMany<T>(table: Table<T>, ids: string[]): Promise<T[]> {
    const found = await Promise.all(ids.map((id) => this.get(table, id)));
    return found.filter((record) => record !== undefined);
  }

  /** Reads a whole table from Redis, so use it only for small ones. */
  async getAll<T>(table: Table<T>): Promise<Map<string, T>> {
    const all = await orUnavailable(this.redis.hgetall(table.key));
    return new Map(
      Object.entries(all).map(([id, json]) => [id, JSON.parse(json)]),
    );
  }

  /** The ids and JSON of a table's records in Redis, a page at a time. A record may come twice. */
  async *scan({ key }: Table<unknown>, count = PAGE_SIZE) {
    let cursor = "0";
    do {
      const reply = this.redis.hscan(key, cursor, "COUNT", count);
      const [next, page] = await orUnavailable(reply);
      yield pairsOf(page);
      cursor = next;
    } while (cursor !== "0");
  }

  /** Like `get`, but returns the JSON and where it came from, which a transaction needs for its guards. */
  async lookUp({ key, moves }: Table<unknown>, id: string): Promise<Lookup> {
    if (!moves) return { json: await this.#readField(key, id) };
    const [json, head] = await Promise.all([
      this.#readField(key, id),
      this.#readField(archiveHead.key, HEAD),
    ]);
    if (json !== "") return { json };
    if (head === "") return { json, head };
    try {
      const [archived = ""] = await this.archive.find(key, [id], head);
      return { json: archived, head };
    } catch (failure) {
      return { json, head, failure };
    }
  }

  /** The ids in an index with a score up to `maxScore`, lowest first. */
  ids(index: string, maxScore: number | "+inf" = "+inf"): Promise<string[]> {
    const key = INDEX_PREFIX + index;
    return orUnavailable(this.redis.zrangebyscore(key, "-inf", maxScore));
  }

  /** The first `count` ids of an index with their scores, and the size of the index. */
  async firstInIndex(index: string, count: number) {
    const key = INDEX_PREFIX + index;
    const [flat, size] = await orUnavailable(
      Promise.all([
        this.redis.zrange(key, 0, String(count - 1), "WITHSCORES"),
        this.redis.zcard(key),
      ]),
    );
    return { entries: pairsOf(flat), size };
  }

  /** How many ids of an index have a score from `min` to `max`. */
  count(
    index: string,
    min: number | "-inf" = "-inf",
    max: number | "+inf" = "+inf",
  ) {
    return orUnavailable(this.redis.zcount(INDEX_PREFIX + index, min, max));
  }

  async indexNames(): Promise<string[]> {
    const keys = await orUnavailable(this.redis.smembers(DIRECTORY_KEY));
    return keys.map((key) => key.slice(INDEX_PREFIX.length));
  }

  /** The latest entry, which is never archived. Throws if a later release wrote it. */
  async last(): Promise<Entry | undefined> {
    const latest = await this.lastUpTo("+");
    return latest && entryOf(latest);
  }

  /** The last entry in Redis up to an id or a time, of the ledger or of the stream `key`. */
  async lastUpTo(to: string | number, key = STREAM_KEY) {
    const found = this.redis.xrevrange(key, to, "-", "COUNT", 1);
    return (await orUnavailable(found)).at(0);
  }

  /** The first entry in Redis from an id on, of the ledger or of the stream `key`. */
  async firstFrom(from: string, key = STREAM_KEY) {
    const found = this.redis.xrange(key, from, "+", "COUNT", 1);
    return (await orUnavailable(found)).at(0);
  }

  async isInRedis(entryId: string): Promise<boolean> {
    return (await this.firstFrom(entryId))?.[0] === entryId;
  }

  /** Whether an entry is in Redis, or is old enough to have been archived. It opens no file. */
  async hasReached(entryId: string): Promise<boolean> {
    if (await this.isInRedis(entryId)) return true;
    const archived = lastArchived(await this.archive.head());
    return archived !== undefined && isFrom(entryId, archived);
  }

  /** A range of the ledger, or of the stream `key`: first from the archive, and then from Redis. */
  async *pages({
    key = STREAM_KEY,
    from = "-",
    to = "+",
    count = PAGE_SIZE,
  }: Partial<Range & { key: string; count: number }> = {}): AsyncGenerator<
    RawEntry[]
  > {
    for (let start = from; ; ) {
      const [page, head] = await Promise.all([
        orUnavailable(this.redis.xrange(key, start, to, "COUNT", count)),
        this.archive.head(),
      ]);
      // A read from the start checks the files even if they hold only records.
      const archived = head && (lastArchived(head, key) ?? NO_ENTRY);
      if (archived && isFrom(start, archived)) {
        yield* this.archive.pages(head, key, { from: start, to });
        start = `(${archived}`;
        continue;
      }
      const next = `(${page.at(-1)?.[0]}`;
      const isLast = page.length < count;
      if (page.length > 0) yield page;
      if (isLast) return;
      start = next;
    }
  }

  /** The entries of any stream, from Redis alone. */
  async *stream(key: string, from: string): AsyncGenerator<RawEntry> {
    for (let start = from; ; ) {
      const page = await orUnavailable(
        this.redis.xrange(key, start, "+", "COUNT", PAGE_SIZE),
      );
      yield* page;
      if (page.length < PAGE_SIZE) return;
      start = `(${page.at(-1)?.[0]}`;
    }
  }

  /** Every entry of the ledger, parsed. */
  async *entries(): AsyncGenerator<Entry> {
    for await (const page of this.pages())
      for (const raw of page) yield entryOf(raw);
  }

  async #readField(key: string, id: string): Promise<string> {
    if (!this.#batch) {
      const ids = new Map();
      this.#batch = { ids, replies: this.#sendBatch(ids) };
    }
    const { ids, replies } = this.#batch;
    ids.set(key, (ids.get(key) ?? new Set<string>()).add(id));
    const records = await (await replies).get(key);
    return records?.get(id) ?? "";
  }

  async #sendBatch(ids: ReadBatch["ids"]): ReadBatch["replies"] {
    await new Promise(setImmediate);
    this.#batch = undefined;
    // Read the archive's head last, so that it covers every record that had left Redis by then.
    const isHead = (key: string) => Number(key === archiveHead.key);
    const tables = [...ids].sort(([a], [b]) => isHead(a) - isHead(b));
    return new Map(
      tables.map(([key, some]) => [key, this.#hmget(key, [...some])]),
    );
  }

  async #hmget(key: string, ids: string[]): Promise<Map<string, string>> {
    const reply = await orUnavailable(this.redis.call("hmget", [key, ...ids]));
    const values = reply as (string | null)[];
    return new Map(ids.map((id, index) => [id, values[index] ?? ""]));
  }
}
