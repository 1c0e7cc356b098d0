import { coalesce } from "../../time/coalesce.ts";
import { HOUR } from "../../time/duration.ts";
import { entryOf } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { PAGE_SIZE } from "../reader.ts";
import { orUnavailable } from "../redis/connection.ts";
import { inRedis, STREAM_KEY, type View } from "./table.ts";

const READ_AT_ONCE = 2000;
/** Further behind than this, and than it has records, it starts afresh. */
const FURTHEST_BEHIND = 1000;
const KEPT_UNUSED = HOUR;

export interface Reflection<T, Kept> {
  view: View<T>;
  /** Among them are all the records that `keep` would keep, and none of those ever moves to the archive. */
  ids(ledger: Ledger): Promise<string[]>;
  keep(record: T): Kept | undefined;
}

/**
 * A summary of a view's records in this process's memory, for questions that no index answers. Each
 * reading first catches up with the stream, so it is never out of date.
 */
export class Mirror<T, Kept> {
  readonly #ledger: Ledger;
  readonly #of: Reflection<T, Kept>;
  #kept = new Map<string, Kept>();
  /** The last entry that it reflects. */
  #position: string | undefined;
  #loaded = 0;
  readonly #catchUp = coalesce(() => this.#update());
  #forgetting: NodeJS.Timeout | undefined;

  constructor(ledger: Ledger, of: Reflection<T, Kept>) {
    this.#ledger = ledger;
    this.#of = of;
  }

  /** All who ask during one update share the next. */
  read(): Promise<Map<string, Kept>> {
    clearTimeout(this.#forgetting);
    this.#forgetting = setTimeout(() => this.#forget(), KEPT_UNUSED).unref();
    return this.#catchUp();
  }

  #forget(): void {
    this.#kept = new Map();
    this.#position = undefined;
  }

  async #update(): Promise<Map<string, Kept>> {
    const { ids, position } = (await this.#changes()) ?? (await this.#afresh());
    for (let at = 0; at < ids.length; at += READ_AT_ONCE) {
      const some = ids.slice(at, at + READ_AT_ONCE);
      await Promise.all(some.map((id) => this.#reflect(id)));
    }
    this.#position = position;
    return this.#kept;
  }

  async #reflect(id: string): Promise<void> {
    const record = await this.#ledger.get(inRedis(this.#of.view), id);
    const kept = record === undefined ? undefined : this.#of.keep(record);
    if (kept === undefined) this.#kept.delete(id);
    else this.#kept.set(id, kept);
  }

  async #afresh() {
    this.#forget();
    const position = (await this.#ledger.last())?.id;
    const ids = await this.#of.ids(this.#ledger);
    this.#loaded = ids.length;
    return { ids, position };
  }

  /** Undefined if it is too far behind, or its last entry has gone, as after a restore or to the archive. */
  async #changes() {
    const from = this.#position;
    if (!from) return undefined;
    const ids = new Set<string>();
    let position: string | undefined;
    const most = Math.max(FURTHEST_BEHIND, this.#loaded);
    let read = 0;
    for await (const raw of this.#ledger.stream(STREAM_KEY, from)) {
      if (read++ > 0 ? read > most + 1 : raw[0] !== from) return undefined;
      const id = position && this.#of.view.idOf(entryOf(raw).event);
      if (id) ids.add(id);
      position = raw[0];
    }
    // Entries can move to the archive between two pages.
    const hasGap = read >= PAGE_SIZE && !(await this.#isInRedis(from));
    return position && !hasGap ? { ids: [...ids], position } : undefined;
  }

  async #isInRedis(id: string): Promise<boolean> {
    const found = this.#ledger.redis.xrange(STREAM_KEY, id, id);
    return (await orUnavailable(found)).length > 0;
  }
}

/** Gives the function that reads it, with one mirror for each ledger. */
export function cachedView<T, Kept>(of: Reflection<T, Kept>) {
  const mirrors = new WeakMap<Ledger, Mirror<T, Kept>>();
  return (ledger: Ledger) => {
    const mirror = mirrors.get(ledger) ?? new Mirror(ledger, of);
    mirrors.set(ledger, mirror);
    return mirror.read();
  };
}
