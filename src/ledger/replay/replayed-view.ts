// One view, rebuilt in memory from the events. To bound memory, a record that is in no index and
// equals the stored one is evicted. If a later event changes it, it is reloaded from the store.
import type { LedgerEvent } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { orUnavailable } from "../redis/connection.ts";
import { indexesOf, jsonOf, recordOf, type View } from "../views/table.ts";
import { IdSet } from "./id-set.ts";

/** A record's JSON or an index's score, as found in Redis and as the events give it. Absent is the empty string. */
export interface Mismatch {
  key: string;
  id: string;
  found: string;
  expected: string;
}

const BATCH_SIZE = 500;

export class ReplayedView {
  readonly view: View<unknown>;
  readonly #ledger: Ledger;
  readonly #records = new Map<string, string>();
  /** The ids of the records that have changed since they were last compared. */
  readonly #changed = new Set<string>();
  readonly #evicted = new IdSet();
  /** True if records are never deleted, and each event shows whether its record exists already. */
  readonly #neverDeletes: boolean;

  constructor(ledger: Ledger, view: View<unknown>) {
    this.view = view;
    this.#ledger = ledger;
    this.#neverDeletes = view.creates !== undefined || view.replaces === true;
  }

  /** Whether the event changes a record that is no longer in memory. */
  needsReload(id: string, event: LedgerEvent): boolean {
    const { replaces, creates } = this.view;
    if (this.#records.has(id) || replaces || creates?.(event)) return false;
    return this.#neverDeletes || this.wasEvicted(id);
  }

  wasEvicted(id: string): boolean {
    return this.#evicted.has(id);
  }

  async reload(id: string): Promise<void> {
    const [stored] = await this.#read([id]);
    this.#records.set(id, stored?.json ?? "");
  }

  apply(id: string, event: LedgerEvent): void {
    const before = recordOf(this.#records.get(id) ?? "");
    this.#records.set(id, jsonOf(this.view.evolve(before, event)));
    this.#changed.add(id);
  }

  /** Evicts what it can. That includes records missing from the store, which it returns as mismatches. */
  async evict(): Promise<Mismatch[]> {
    const ids = [...this.#changed].filter((id) => this.#indexes(id).size === 0);
    this.#changed.clear();
    const missing: Mismatch[] = [];
    for (const { id, json, found } of await this.#read(ids)) {
      const expected = this.#records.get(id) ?? "";
      const isMissing = this.#neverDeletes && json === "" && expected !== "";
      if (json !== expected && !isMissing) continue;
      if (isMissing) missing.push({ key: this.view.key, id, found, expected });
      this.#records.delete(id);
      // To save memory, remember the id only if it will be asked for: by the scan for strays, which
      // sees only Redis, or by `needsReload`, which asks only in a view that deletes.
      if (found !== "" || isMissing || (json !== "" && !this.#neverDeletes))
        this.#evicted.add(id);
    }
    return missing;
  }

  /** Call it after the last event. Returns the records that differ, and the strays that no event created. */
  async compare(): Promise<Mismatch[]> {
    const { key } = this.view;
    const mismatches: Mismatch[] = [];
    const stored = await this.#read([...this.#records.keys()]);
    for (const { id, json, found } of stored) {
      const expected = this.#records.get(id) ?? "";
      if (json !== expected) mismatches.push({ key, id, found, expected });
    }
    const strays = new Map<string, string>();
    for await (const page of this.#ledger.scan(this.view, BATCH_SIZE)) {
      for (const [id, found] of page) {
        if (!this.#records.has(id) && !this.wasEvicted(id))
          strays.set(id, found);
      }
    }
    for (const [id, found] of strays)
      mismatches.push({ key, id, found, expected: "" });
    return mismatches;
  }

  *indexEntries(): Generator<[index: string, id: string, score: number]> {
    for (const id of this.#records.keys()) {
      for (const [index, score] of this.#indexes(id)) yield [index, id, score];
    }
  }

  #indexes(id: string): Map<string, number> {
    if (!this.view.indexes) return new Map();
    return indexesOf(this.view, recordOf(this.#records.get(id) ?? ""));
  }

  /** `found` is what Redis has. `json` is the same, or the archive's copy if Redis has none. */
  async #read(ids: string[]) {
    const { redis, archive } = this.#ledger;
    const { key, moves } = this.view;
    const stored: { id: string; found: string; json: string }[] = [];
    for (let start = 0; start < ids.length; start += BATCH_SIZE) {
      const some = ids.slice(start, start + BATCH_SIZE);
      const values = await orUnavailable(redis.hmget(key, ...some));
      for (const [at, id] of some.entries()) {
        const found = values[at] ?? "";
        stored.push({ id, found, json: found });
      }
    }
    const absent = moves ? stored.filter(({ found }) => found === "") : [];
    if (absent.length === 0) return stored;
    const moved = await archive.find(
      key,
      absent.map(({ id }) => id),
    );
    for (const [at, one] of absent.entries()) one.json = moved[at] ?? "";
    return stored;
  }
}
