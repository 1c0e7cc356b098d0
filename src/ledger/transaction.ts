import type { Refusal } from "../refusal.ts";
import { archiveHead, HEAD } from "./archive/archive.ts";
import { append, type Step } from "./commit.ts";
import type { LedgerEvent } from "./events.ts";
import {
  type Found,
  jsonOf,
  type Reader,
  recordFound,
  recordOf,
} from "./reader.ts";
import {
  INDEX_PREFIX,
  indexesOf,
  nameOfRecord,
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
  found: Found | Promise<Found>;
}

/**
 * One attempt at a decision. Whatever it reads becomes a guard, so its events are stored only if
 * all that they were decided on still holds. Reads do not see its own events.
 */
export class Transaction {
  readonly #reader: Reader;
  readonly #reads = new Map<string, Read>();
  readonly #indexes = new Set<string>();
  readonly #events: LedgerEvent[] = [];
  readonly #notes: Step[] = [];
  #room?: { guard: Step; refusal: () => Refusal };

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  async get<T>(table: Table<T>, id: string): Promise<T | undefined> {
    return recordFound(table, await this.#read(table, id));
  }

  /** As `get`, for a decision that must not take an unreadable record for an absent one. */
  async find<T>(
    table: Table<T>,
    id: string,
  ): Promise<T | undefined | typeof UNREADABLE> {
    const { json, failure } = await this.#read(table, id);
    return failure ? UNREADABLE : recordOf<T>(json);
  }

  /** The ids in an index, lowest score first. They do not become a guard. */
  ids(index: string): Promise<string[]> {
    this.#indexes.add(INDEX_PREFIX + index);
    return this.#reader.ids(index);
  }

  /** The names of the records and indexes that it has read. */
  get namesRead(): string[] {
    return [...this.#reads.keys(), ...this.#indexes];
  }

  get events(): readonly LedgerEvent[] {
    return this.#events;
  }

  emit(event: LedgerEvent): void {
    this.#events.push(event);
  }

  /** Undefined removes the note. */
  put<T>(table: SideTable<T>, id: string, record: T | undefined): void {
    this.#notes.push(["put", table.key, id, jsonOf(record)]);
  }

  /** Refuses the transaction if `limit` ids in the index have a score above `score`. */
  requireCapacity(
    index: string,
    score: number,
    limit: number,
    refusal: () => Refusal,
  ) {
    this.#room = {
      guard: ["room", INDEX_PREFIX + index, score, limit],
      refusal,
    };
  }

  refusalWhenFull(): Refusal | undefined {
    return this.#room?.refusal();
  }

  get hasWrites(): boolean {
    return this.#events.length + this.#notes.length > 0;
  }

  /** Its guards, and then its writes. */
  async steps(): Promise<Step[]> {
    const changed = await Promise.all(
      VIEWS.flatMap((view) =>
        [...this.#eventsByRecord(view)].map(([id, events]) =>
          this.#project(view, id, events),
        ),
      ),
    );
    const steps: Step[] = [];
    const heads = new Set<string>();
    for (const { key, id, found } of this.#reads.values()) {
      const { json, head } = await found;
      steps.push(["same", key, id, head === undefined ? json : ""]);
      if (head !== undefined) heads.add(head);
    }
    // Otherwise a record could be written and moved since, and be absent again.
    for (const head of heads) steps.push(["same", archiveHead.key, HEAD, head]);
    if (this.#room) steps.push(this.#room.guard);
    const appends = this.#events.map((event) => append(JSON.stringify(event)));
    return steps.concat(appends, changed.flat(), this.#notes);
  }

  #read(table: Table<unknown>, id: string, isNew = false) {
    const { key } = table;
    const name = nameOfRecord(key, id);
    let read = this.#reads.get(name);
    if (!read) {
      read = {
        key,
        id,
        found: isNew ? { json: "" } : this.#reader.find(table, id),
      };
      this.#reads.set(name, read);
    }
    return read.found;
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

  async #project(view: View<unknown>, id: string, events: LedgerEvent[]) {
    const isNew = events.some((event) => view.starts?.(event));
    const before = recordFound(view, await this.#read(view, id, isNew));
    // A replay goes through JSON between events, which drops undefined keys and so can reorder them.
    const record = events.reduce(
      (earlier, event, index) =>
        view.evolve(index === 0 ? earlier : recordOf(jsonOf(earlier)), event),
      before,
    );
    const was = indexesOf(view, before);
    const is = indexesOf(view, record);
    const steps: Step[] = [["put", view.key, id, jsonOf(record)]];
    for (const [index, score] of is) {
      if (was.get(index) !== score) steps.push(["file", index, id, score]);
    }
    for (const index of was.keys()) {
      if (!is.has(index)) steps.push(["file", index, id, ""]);
    }
    return steps;
  }
}
