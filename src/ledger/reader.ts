import type { Redis } from "ioredis";
import { reaching } from "./connection.ts";

type Records = Map<string, string>;

/**
 * Gathers the reads of one turn of the event loop into one command a table. Nothing is cached:
 * each read is sent after it was asked for, so a revoked token or a pause counts at once.
 */
export class Reader {
  readonly #redis: Redis;
  readonly #batches = new Map<
    string,
    { ids: Set<string>; records: Promise<Records> }
  >();

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  /** The stored JSON, or the empty string. */
  read(key: string, id: string): Promise<string> {
    let batch = this.#batches.get(key);
    if (!batch) {
      const ids = new Set<string>();
      batch = { ids, records: this.#fetchSoon(key, ids) };
      this.#batches.set(key, batch);
    }
    batch.ids.add(id);
    return batch.records.then((records) => records.get(id) ?? "");
  }

  async #fetchSoon(key: string, wanted: Set<string>): Promise<Records> {
    await new Promise(setImmediate);
    this.#batches.delete(key);
    const ids = [...wanted];
    const found = await reaching(this.#redis.call("hmget", [key, ...ids]));
    const values = found as (string | null)[];
    return new Map(ids.map((id, index) => [id, values[index] ?? ""]));
  }
}

export function recordOf<T>(json: string): T | undefined {
  return json === "" ? undefined : JSON.parse(json);
}

export function jsonOf(record: unknown): string {
  return JSON.stringify(record) ?? "";
}
