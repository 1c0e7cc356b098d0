import { coalesce } from "../../time/coalesce.ts";
import { entryOf } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { inRedis, STREAM_KEY, type View } from "./table.ts";

const BATCH_SIZE = 2000;
/** A cache reloads once it is behind by more entries than this, and by more than it loaded records. */
const MAX_LAG = 1000;

interface CacheOptions<T, Summary> {
  view: View<T>;
  /** The ids to load. They must include every record that `keep` would keep, and none of those may be archived. */
  ids(ledger: Ledger): Promise<string[]>;
  /** What to keep of a record, if anything. */
  keep(record: T): Summary | undefined;
}

class ViewCache<T, Summary> {
  readonly #ledger: Ledger;
  readonly #options: CacheOptions<T, Summary>;
  #summaries = new Map<string, Summary>();
  /** The id of the last entry that the summaries reflect. */
  #cursor: string | undefined;
  #loaded = 0;

  constructor(ledger: Ledger, options: CacheOptions<T, Summary>) {
    this.#ledger = ledger;
    this.#options = options;
  }

  readonly read = coalesce(async () => {
    const { ids, cursor } = (await this.#changes()) ?? (await this.#reset());
    for (let start = 0; start < ids.length; start += BATCH_SIZE) {
      const batch = ids.slice(start, start + BATCH_SIZE);
      await Promise.all(batch.map((id) => this.#refresh(id)));
    }
    this.#cursor = cursor;
    return this.#summaries;
  });

  async #refresh(id: string): Promise<void> {
    const { view, keep } = this.#options;
    const record = await this.#ledger.get(inRedis(view), id);
    const summary = record === undefined ? undefined : keep(record);
    if (summary === undefined) this.#summaries.delete(id);
    else this.#summaries.set(id, summary);
  }

  /** Empties the cache, and returns all the ids to load. */
  async #reset() {
    this.#summaries = new Map();
    this.#cursor = undefined;
    const cursor = (await this.#ledger.last())?.id;
    const ids = await this.#options.ids(this.#ledger);
    this.#loaded = ids.length;
    return { ids, cursor };
  }

  /** The ids of the records that have changed since the cursor, or undefined if the cache must reload. */
  async #changes() {
    const from = this.#cursor;
    if (!from) return undefined;
    const ids = new Set<string>();
    let cursor = from;
    let lag = 0;
    for await (const raw of this.#ledger.stream(STREAM_KEY, `(${from}`)) {
      if (++lag > Math.max(MAX_LAG, this.#loaded)) return undefined;
      const id = this.#options.view.idOf(entryOf(raw).event);
      if (id) ids.add(id);
      cursor = raw[0];
    }
    // If the cursor's entry was lost in a restore, or archived, some changes may have been missed.
    if (!(await this.#ledger.isInRedis(from))) return undefined;
    return { ids: [...ids], cursor };
  }
}

/**
 * Keeps summaries of a view's records in memory, for queries that no index answers. Returns the
 * function that reads them. Each read first catches up with the ledger, so it is never stale.
 */
export function cachedView<T, Summary>(options: CacheOptions<T, Summary>) {
  const caches = new WeakMap<Ledger, ViewCache<T, Summary>>();
  return (ledger: Ledger) => {
    const cache = caches.get(ledger) ?? new ViewCache(ledger, options);
    caches.set(ledger, cache);
    return cache.read();
  };
}
