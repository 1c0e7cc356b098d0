import type { Refusal } from "../refusal.ts";
import { append, type Step } from "./commit.ts";
import type { LedgerEvent } from "./events.ts";
import { jsonOf, type Reader, recordOf } from "./reader.ts";
import {
  INDEX_PREFIX,
  indexesOf,
  type Notes,
  type Table,
  type View,
} from "./table.ts";
import { VIEWS } from "./views.ts";

interface Read {
  key: string;
  id: string;
  json: string | Promise<string>;
}

/**
 * One attempt at a decision. Whatever it reads becomes a guard, so its events are stored only if
 * all that they were decided on still holds. Reads do not see its own events.
 */
export class Transaction {
  readonly #reader: Reader;
  readonly #reads = new Map<string, Read>();
  readonly #events: LedgerEvent[] = [];
  readonly #notes: Step[] = [];
  #room?: { guard: Step; refusal: () => Refusal };
  /** Names a count that many calls change at once. After a clash over it, they take turns. */
  contested?: string;

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  async get<T>(table: Table<T>, id: string): Promise<T | undefined> {
    return recordOf(await this.#read(table.key, id));
  }

  get events(): readonly LedgerEvent[] {
    return this.#events;
  }

  emit(event: LedgerEvent): void {
    this.#events.push(event);
  }

  /** Undefined removes the note. */
  note<T>(table: Notes<T>, id: string, record: T | undefined): void {
    this.#notes.push(["put", table.key, id, jsonOf(record)]);
  }

  /** Refuses the transaction if `limit` ids in the index have a score above `score`. */
  needRoom(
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

  /** Empty when there is nothing to write. */
  async steps(): Promise<Step[]> {
    if (this.#events.length + this.#notes.length === 0) return [];
    const changed = await Promise.all(
      VIEWS.flatMap((view) =>
        [...this.#eventsByRecord(view)].map(([id, events]) =>
          this.#project(view, id, events),
        ),
      ),
    );
    const steps: Step[] = [];
    for (const { key, id, json } of this.#reads.values()) {
      steps.push(["same", key, id, await json]);
    }
    if (this.#room) steps.push(this.#room.guard);
    const appends = this.#events.map((event) => append(JSON.stringify(event)));
    return steps.concat(appends, changed.flat(), this.#notes);
  }

  #read(key: string, id: string, assumed?: string) {
    const name = `${key} ${id}`;
    let read = this.#reads.get(name);
    if (!read) {
      read = { key, id, json: assumed ?? this.#reader.read(key, id) };
      this.#reads.set(name, read);
    }
    return read.json;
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
    const before = recordOf(
      await this.#read(view.key, id, isNew ? "" : undefined),
    );
    const record = events.reduce(view.evolve, before);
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
