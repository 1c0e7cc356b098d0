import { LRUCache } from "lru-cache";
import { coalesce } from "../../time/coalesce.ts";
import { HOUR } from "../../time/duration.ts";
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

function openCache<T, Summary>(
  ledger: Ledger,
  { view, ids: idsToLoad, keep }: CacheOptions<T, Summary>,
) {
  let summaries = new Map<string, Summary>();
  /** The id of the last entry that the summaries reflect. */
  let cursor: string | undefined;
  let loaded = 0;

  async function refresh(id: string): Promise<void> {
    const record = await ledger.get(inRedis(view), id);
    const summary = record === undefined ? undefined : keep(record);
    if (summary === undefined) summaries.delete(id);
    else summaries.set(id, summary);
  }

  /** Empties the cache, and returns all the ids to load. */
  async function reset() {
    summaries = new Map();
    cursor = undefined;
    const end = (await ledger.last())?.id;
    const ids = await idsToLoad(ledger);
    loaded = ids.length;
    return { ids, end };
  }

  /** The ids of the records that have changed since an entry, or undefined if the cache must reload. */
  async function changesSince(from: string) {
    const ids = new Set<string>();
    let end = from;
    let lag = 0;
    for await (const raw of ledger.stream(STREAM_KEY, `(${from}`)) {
      if (++lag > Math.max(MAX_LAG, loaded)) return undefined;
      const id = view.idOf(entryOf(raw).event);
      if (id) ids.add(id);
      end = raw[0];
    }
    // If that entry was lost in a restore, or archived, some changes may have been missed.
    return (await ledger.isInRedis(from)) ? { ids: [...ids], end } : undefined;
  }

  return async () => {
    const changes = cursor ? await changesSince(cursor) : undefined;
    const { ids, end } = changes ?? (await reset());
    for (let start = 0; start < ids.length; start += BATCH_SIZE)
      await Promise.all(ids.slice(start, start + BATCH_SIZE).map(refresh));
    cursor = end;
    return summaries;
  };
}

/**
 * Keeps what `open` reads in memory, for queries that no index answers. Returns the function that
 * reads it. Each read must first catch up with the ledger, so that it is never stale. The memory is
 * freed after an hour without a read.
 */
export function keptInMemory<T>(open: (ledger: Ledger) => () => Promise<T>) {
  type Read = () => Promise<T>;
  const caches = new LRUCache<Ledger, Read>({ ttl: HOUR, ttlAutopurge: true });
  return (ledger: Ledger) => {
    const read = caches.get(ledger) ?? coalesce(open(ledger));
    caches.set(ledger, read);
    return read();
  };
}

/** Keeps summaries of a view's records in memory. */
export function cachedView<T, Summary>(options: CacheOptions<T, Summary>) {
  return keptInMemory((ledger) => openCache(ledger, options));
}
