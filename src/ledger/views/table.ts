// Everything but the events is stored as tables: Redis hashes of JSON records, by id.
import type { LedgerEvent } from "../events.ts";

export const STREAM_KEY = "desk:ledger";
export const INDEX_PREFIX = "desk:index:";
/** A Redis set that lists the keys of all indexes that are not empty. */
export const DIRECTORY_KEY = "desk:indexes";

export interface Table<T> {
  key: string;
  /**
   * Set if finished records move to the archive. It says what a read does when the archive cannot
   * be read: it throws for "needed", and finds no record for "optional".
   */
  moves?: "needed" | "optional";
  /** Never set. It only carries the records' type. */
  record?: T;
}

/**
 * A table that is derived from the events. The same functions update it live and rebuild it. `Event`
 * covers the events for which `idOf` gives an id, since only those reach `creates` and `evolve`.
 */
export interface View<T, Event = LedgerEvent> extends Table<T> {
  /** The id of the record that the event changes, if any. */
  idOf(event: LedgerEvent): string | undefined;
  /** Whether the event creates a record that cannot exist yet. That saves reading it first. */
  creates?(event: Event): boolean;
  /** Set if each event gives the whole record. A view with this or with `creates` must never delete one. */
  replaces?: true;
  /** Returns the record after the event, or undefined to delete it. */
  evolve(record: T | undefined, event: Event): T | undefined;
  /** The indexes (sorted sets) that list the record's id, each with its score. */
  indexes?(record: T): [name: string, score: number][];
}

/**
 * Bookkeeping that is not derived from events and is never rebuilt, such as where a card was posted.
 * It is written in the same guarded, atomic step as events are.
 */
export interface SideTable<T> extends Table<T> {
  isSideTable: true;
}

export function sideTable<T>(name: string, moves?: "optional"): SideTable<T> {
  return { key: `desk:notes:${name}`, isSideTable: true, moves };
}

/** The table without its archived records. */
export function inRedis<T>({ key }: Table<T>): Table<T> {
  return { key };
}

/** The table for a reader that must keep working while the archive cannot be read. */
export function ifReadable<T>({ key }: Table<T>): Table<T> {
  return { key, moves: "optional" };
}

export const nameOfRecord = (key: string, id: string) => `${key} ${id}`;

/** Stored JSON uses the empty string for an absent record. */
export function recordOf<T>(json: string): T | undefined {
  return json === "" ? undefined : JSON.parse(json);
}

export function jsonOf(record: unknown): string {
  return JSON.stringify(record) ?? "";
}

/** The record's score in each index that lists it, by the index's Redis key. */
export function indexesOf<T>(view: View<T>, record: T | undefined) {
  const entries = record === undefined ? [] : (view.indexes?.(record) ?? []);
  return new Map(entries.map(([name, score]) => [INDEX_PREFIX + name, score]));
}
