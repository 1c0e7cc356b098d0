// One view as its events give it. A record that is in no index and equals the stored one is
// forgotten, and read back from the store if a later event needs it.

import type { LedgerEvent } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { orUnavailable } from "../redis/connection.ts";
import { pairsOf } from "../redis/replies.ts";
import { indexesOf, jsonOf, recordOf, type View } from "../views/table.ts";
import { IdSet } from "./id-set.ts";

/** A record's JSON or an index's score, as Redis has it and as it should be. Absent is the empty string. */
export interface Mismatch {
  key: string;
  id: string;
  found: string;
  right: string;
}

const READ_AT_ONCE = 500;

export class ReplayedView {
  readonly view: View<unknown>;
  readonly #ledger: Ledger;
  readonly #records = new Map<string, string>();
  /** Those that have changed since they were last compared. */
  readonly #changed = new Set<string>();
  readonly #forgotten = new IdSet();
  /** Its records are never removed, and an event tells whether there is one before it. */
  readonly #isPlain: boolean;

  constructor(ledger: Ledger, view: View<unknown>) {
    this.view = view;
    this.#ledger = ledger;
    this.#isPlain = view.starts !== undefined || view.replaces === true;
  }

  /** Whether the event builds on a record that is no longer in memory. */
  lacks(id: string, event: LedgerEvent): boolean {
    const { replaces, starts } = this.view;
    if (this.#records.has(id) || replaces || starts?.(event)) return false;
    return this.#isPlain || this.hasForgotten(id);
  }

  hasForgotten(id: string): boolean {
    return this.#forgotten.has(id);
  }

  async recall(id: string): Promise<void> {
    const [stored] = await this.#read([id]);
    this.#records.set(id, stored?.json ?? "");
  }

  apply(id: string, event: LedgerEvent): void {
    const before = recordOf(this.#records.get(id) ?? "");
    this.#records.set(id, jsonOf(this.view.evolve(before, event)));
    this.#changed.add(id);
  }

  /** Gives the records that are stored nowhere, which no later event can make right, and forgets them too. */
  async forget(): Promise<Mismatch[]> {
    const ids = [...this.#changed].filter((id) => this.#indexes(id).size === 0);
    this.#changed.clear();
    const missing: Mismatch[] = [];
    for (const { id, json, found } of await this.#read(ids)) {
      const right = this.#records.get(id) ?? "";
      const isMissing = this.#isPlain && json === "" && right !== "";
      if (json !== right && !isMissing) continue;
      if (isMissing) missing.push({ key: this.view.key, id, found, right });
      this.#records.delete(id);
      // What has moved to the archive is neither met in a scan nor asked after, unless the view needs it.
      if (found !== "" || isMissing || (json !== "" && !this.#isPlain))
        this.#forgotten.add(id);
    }
    return missing;
  }

  /** After the last event: the records that differ, and those that no event made. */
  async compare(): Promise<Mismatch[]> {
    const { key } = this.view;
    const mismatches: Mismatch[] = [];
    const stored = await this.#read([...this.#records.keys()]);
    for (const { id, json, found } of stored) {
      const right = this.#records.get(id) ?? "";
      if (json !== right) mismatches.push({ key, id, found, right });
    }
    const strays = new Map<string, string>();
    const pages = this.#ledger.redis.hscanStream(key, { count: READ_AT_ONCE });
    for await (const page of pages) {
      for (const [id, found] of pairsOf(page)) {
        if (!this.#records.has(id) && !this.hasForgotten(id))
          strays.set(id, found);
      }
    }
    for (const [id, found] of strays)
      mismatches.push({ key, id, found, right: "" });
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

  /** `found` is what Redis has, and `json` that or else the archive's. */
  async #read(ids: string[]) {
    const { redis, archive } = this.#ledger;
    const { key, moves } = this.view;
    const stored: { id: string; found: string; json: string }[] = [];
    for (let start = 0; start < ids.length; start += READ_AT_ONCE) {
      const some = ids.slice(start, start + READ_AT_ONCE);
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
