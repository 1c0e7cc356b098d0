import type { Refusal } from "../refusal.ts";
import { archiveHead, HEAD } from "./archive/archive.ts";
import { append, type Step } from "./commit.ts";
import type { LedgerEvent } from "./events.ts";
import { type Found, jsonOf, type Reader, recordOf } from "./reader.ts";
import type { Stake } from "./stakes.ts";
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
  found: Found | Promise<Found>;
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
  /** Set it wherever a request can be repeated: a repeat writes no event, but acknowledges the first one's. */
  stake?: Stake;
  /** Lets it past Redis's `maxmemory`. A brake always is. */
  evenIfFull = false;
  /** A record that was read as absent may be in an archive file that cannot be read. */
  isUnsure = false;

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  async get<T>(table: Table<T>, id: string): Promise<T | undefined> {
    return recordOf(await this.#read(table, id));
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

  /** Empty when there is nothing to write, and nothing is released. */
  async steps(): Promise<Step[]> {
    const writes = this.#events.length + this.#notes.length;
    if (writes === 0 && this.stake !== "release") return [];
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

  async #read(table: Table<unknown>, id: string, isNew = false) {
    const { key } = table;
    const name = `${key} ${id}`;
    let read = this.#reads.get(name);
    if (!read) {
      read = {
        key,
        id,
        found: isNew ? { json: "" } : this.#reader.find(table, id),
      };
      this.#reads.set(name, read);
    }
    const { json, isUnsure } = await read.found;
    if (isUnsure) this.isUnsure = true;
    return json;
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
    const before = recordOf(await this.#read(view, id, isNew));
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
