import type { Refusal } from "../refusal.ts";
import { archiveHead, HEAD } from "./archive/archive.ts";
import { append, type Step } from "./commit.ts";
import type { LedgerEvent } from "./events.ts";
import { type Lookup, type Reader, recordIn } from "./reader.ts";
import {
  INDEX_PREFIX,
  indexesOf,
  jsonOf,
  nameOfRecord,
  recordOf,
  type SideTable,
  type Table,
  type View,
} from "./views/table.ts";
import { VIEWS } from "./views/views.ts";

/** Redis lacks the record, and it may be in an archive file that cannot be read. */
export const UNREADABLE = Symbol("unreadable");

interface Read {
  key: string;
  id: string;
  lookup: Lookup | Promise<Lookup>;
}

/**
 * One attempt at a decision. Each record that it reads becomes a guard of the commit, so its events
 * are stored only if those records are still unchanged. Its reads do not see its own writes.
 */
export class Transaction {
  readonly #reader: Reader;
  readonly #reads = new Map<string, Read>();
  readonly #indexesRead = new Set<string>();
  readonly #events: LedgerEvent[] = [];
  readonly #sideWrites: Step[] = [];
  #capacity?: { guard: Step; refusal: () => Refusal };

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  async get<T>(table: Table<T>, id: string): Promise<T | undefined> {
    return recordIn(table, await this.#read(table, id));
  }

  /** Like `get`, for a decision that must not mistake an unreadable record for an absent one. */
  async getOrUnreadable<T>(
    table: Table<T>,
    id: string,
  ): Promise<T | undefined | typeof UNREADABLE> {
    const { json, failure } = await this.#read(table, id);
    return failure ? UNREADABLE : recordOf<T>(json);
  }

  /** The ids in an index, lowest score first. Unlike a record, an index does not become a guard. */
  ids(index: string): Promise<string[]> {
    this.#indexesRead.add(INDEX_PREFIX + index);
    return this.#reader.ids(index);
  }

  emit(event: LedgerEvent): void {
    this.#events.push(event);
  }

  /** Writes a record of a side table. Undefined deletes it. */
  put<T>(table: SideTable<T>, id: string, record: T | undefined): void {
    this.#sideWrites.push(["put", table.key, id, jsonOf(record)]);
  }

  /** Makes the commit throw `refusal` if the index has `limit` or more ids with a score above `score`. */
  requireCapacity(
    index: string,
    score: number,
    limit: number,
    refusal: () => Refusal,
  ) {
    const guard: Step = ["capacity", INDEX_PREFIX + index, score, limit];
    this.#capacity = { guard, refusal };
  }

  capacityRefusal(): Refusal | undefined {
    return this.#capacity?.refusal();
  }

  /** The names of the records and indexes that it has read. */
  get namesRead(): string[] {
    return [...this.#reads.keys(), ...this.#indexesRead];
  }

  get events(): readonly LedgerEvent[] {
    return this.#events;
  }

  get hasWrites(): boolean {
    return this.#events.length + this.#sideWrites.length > 0;
  }

  /** The steps of its commit: guards, events, the views that they change, and side tables. */
  async steps(): Promise<Step[]> {
    // This comes first because it reads records, which must be guarded too.
    const viewWrites = await Promise.all(
      VIEWS.flatMap((view) =>
        [...this.#eventsByRecord(view)].map(([id, events]) =>
          this.#updateRecord(view, id, events),
        ),
      ),
    );
    const guards: Step[] = [];
    const heads = new Set<string>();
    for (const { key, id, lookup } of this.#reads.values()) {
      const { json, head } = await lookup;
      guards.push(["same", key, id, head === undefined ? json : ""]);
      if (head !== undefined) heads.add(head);
    }
    // A record that Redis lacked could have been written and archived since, and be absent again.
    for (const head of heads)
      guards.push(["same", archiveHead.key, HEAD, head]);
    if (this.#capacity) guards.push(this.#capacity.guard);
    const appends = this.#events.map((event) => append(JSON.stringify(event)));
    return guards.concat(appends, viewWrites.flat(), this.#sideWrites);
  }

  #read(table: Table<unknown>, id: string, isNew = false) {
    const name = nameOfRecord(table.key, id);
    let read = this.#reads.get(name);
    if (!read) {
      const lookup = isNew ? { json: "" } : this.#reader.lookUp(table, id);
      read = { key: table.key, id, lookup };
      this.#reads.set(name, read);
    }
    return read.lookup;
  }

  #eventsByRecord(view: View<unknown>) {
    const byRecord = new Map<string, LedgerEvent[]>();
    for (const event of this.#events) {
      const id = view.idOf(event);
      if (id !== undefined)
        byRecord.set(id, [...(byRecord.get(id) ?? []), event]);
    }
    return byRecord;
  }

  /** The writes that apply the events to one record of a view and to its indexes. */
  async #updateRecord(view: View<unknown>, id: string, events: LedgerEvent[]) {
    const isNew = events.some((event) => view.creates?.(event));
    const before = recordIn(view, await this.#read(view, id, isNew));
    // Go through JSON between events, as a replay does, so that both give keys in the same order.
    const after = events.reduce(
      (record, event, index) =>
        view.evolve(index === 0 ? record : recordOf(jsonOf(record)), event),
      before,
    );
    const oldScores = indexesOf(view, before);
    const newScores = indexesOf(view, after);
    const steps: Step[] = [["put", view.key, id, jsonOf(after)]];
    for (const [index, score] of newScores) {
      if (oldScores.get(index) !== score)
        steps.push(["index", index, id, score]);
    }
    for (const index of oldScores.keys()) {
      if (!newScores.has(index)) steps.push(["index", index, id, ""]);
    }
    return steps;
  }
}
