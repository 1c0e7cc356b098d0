import type { LedgerEvent } from "../events.ts";

export const STREAM_KEY = "desk:ledger";
export const INDEX_PREFIX = "desk:index:";
/** A set of the keys of the indexes that are not empty. */
export const DIRECTORY_KEY = "desk:indexes";

/** JSON records by id, in one Redis hash. */
export interface Table<T> {
  key: string;
  /**
   * Its finished records move to the archive, and are read from there when Redis lacks them.
   * If the archive cannot be read, that is a refusal where it is "needed", and no record where "optional".
   */
  moves?: "needed" | "optional";
  /** Carries the type only. */
  record?: T;
}

/** A table that the stream determines. The same functions keep it live and rebuild it. */
export interface View<T> extends Table<T> {
  /** The id of the record that the event changes, if any. */
  idOf(event: LedgerEvent): string | undefined;
  /** Whether the event makes a record that cannot exist yet, which saves reading it. */
  starts?(event: LedgerEvent): boolean;
  /** Set if every event gives the whole record. Such a view, like one with `starts`, never removes one. */
  replaces?: true;
  /** Undefined removes the record. */
  evolve(record: T | undefined, event: LedgerEvent): T | undefined;
  /** The sorted sets that hold its id, each with its score there. */
  indexes?(record: T): [name: string, score: number][];
}

/**
 * Bookkeeping that is no history and is never rebuilt, such as where a card was posted.
 * Notes are written in the same guarded, atomic step as events.
 */
export interface SideTable<T> extends Table<T> {
  isSideTable: true;
}

export function sideTable<T>(name: string, moves?: "optional"): SideTable<T> {
  return { key: `desk:notes:${name}`, isSideTable: true, moves };
}

/** For a reader that has no use for what has moved. */
export function inRedis<T>({ key }: Table<T>): Table<T> {
  return { key };
}

/** For a reader that must go on while the archive cannot be read. */
export function ifReadable<T>({ key }: Table<T>): Table<T> {
  return { key, moves: "optional" };
}

export const nameOfRecord = (key: string, id: string) => `${key} ${id}`;

export function indexesOf<T>(view: View<T>, record: T | undefined) {
  const entries = record === undefined ? [] : (view.indexes?.(record) ?? []);
  return new Map(entries.map(([name, score]) => [INDEX_PREFIX + name, score]));
}
