import type { Redis } from "ioredis";
import { type Archive, archiveHead, HEAD } from "./archive/archive.ts";
import { orUnavailable } from "./redis/connection.ts";
import { INDEX_PREFIX, type Table } from "./views/table.ts";

type Records = Map<string, string>;

/** A record's JSON, or the empty string, and where it was found. */
export interface Found {
  json: string;
  /** Set when Redis lacks it: the archive's head as it was then. */
  head?: string;
  /** Set when it may be in a file that cannot be read. */
  failure?: unknown;
}

/**
 * Gathers the reads of one turn of the event loop into one command a table. Nothing is cached:
 * each read is sent after it was asked for, so a revoked token or a pause counts at once.
 */
export class Reader {
  readonly #redis: Redis;
  readonly #archive: Archive;
  #turn?: {
    wanted: Map<string, Set<string>>;
    sent: Promise<Map<string, Promise<Records>>>;
  };

  constructor(redis: Redis, archive: Archive) {
    this.#redis = redis;
    this.#archive = archive;
  }

  /** The JSON in Redis, or the empty string. */
  async read(key: string, id: string): Promise<string> {
    if (!this.#turn) {
      const wanted = new Map();
      this.#turn = { wanted, sent: this.#sendSoon(wanted) };
    }
    const { wanted, sent } = this.#turn;
    wanted.set(key, (wanted.get(key) ?? new Set<string>()).add(id));
    return (await (await sent).get(key))?.get(id) ?? "";
  }

  /** From Redis, or else from the archive. */
  async find({ key, moves }: Table<unknown>, id: string): Promise<Found> {
    if (!moves) return { json: await this.read(key, id) };
    const [json, head] = await Promise.all([
      this.read(key, id),
      this.read(archiveHead.key, HEAD),
    ]);
    if (json !== "") return { json };
    if (head === "") return { json, head };
    try {
      const [moved = ""] = await this.#archive.find(key, [id], head);
      return { json: moved, head };
    } catch (failure) {
      return { json, head, failure };
    }
  }

  /** The ids in an index with a score up to `maxScore`, lowest first. */
  ids(index: string, maxScore: number | "+inf" = "+inf"): Promise<string[]> {
    const key = INDEX_PREFIX + index;
    return orUnavailable(this.#redis.zrangebyscore(key, "-inf", maxScore));
  }

  async #sendSoon(wanted: Map<string, Set<string>>) {
    await new Promise(setImmediate);
    this.#turn = undefined;
    // The head goes last, so that it covers whatever had moved when the others were read.
    const isHead = (key: string) => Number(key === archiveHead.key);
    const tables = [...wanted].sort(([a], [b]) => isHead(a) - isHead(b));
    return new Map(
      tables.map(([key, ids]) => [key, this.#fetch(key, [...ids])]),
    );
  }

  async #fetch(key: string, ids: string[]): Promise<Records> {
    const found = await orUnavailable(this.#redis.call("hmget", [key, ...ids]));
    const values = found as (string | null)[];
    return new Map(ids.map((id, index) => [id, values[index] ?? ""]));
  }
}

export function recordOf<T>(json: string): T | undefined {
  return json === "" ? undefined : JSON.parse(json);
}

/** A table that is "needed" has no answer while the archive cannot be read. */
export function recordFound<T>(table: Table<T>, { json, failure }: Found) {
  if (failure && table.moves === "needed") throw failure;
  return recordOf<T>(json);
}

export function jsonOf(record: unknown): string {
  return JSON.stringify(record) ?? "";
}
