// Replays the events and compares the result with the stored views. It is safe to run beside a
// service, because a record that changes during the replay is left out of the comparison.
import type { Step } from "../commit.ts";
import { compareIds, NO_ENTRY } from "../entry-ids.ts";
import { damagedEntry, entryOf, type RawEntry } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { orUnavailable } from "../redis/connection.ts";
import { pairsOf } from "../redis/replies.ts";
import { DIRECTORY_KEY, INDEX_PREFIX } from "../views/table.ts";
import { VIEWS } from "../views/views.ts";
import { type Mismatch, ReplayedView } from "./replayed-view.ts";

/** Finished records are compared and evicted from memory after this many characters of events. */
const DEFAULT_WINDOW = 256 * 1024;

/** Everything that is wrong with one id, and a commit that repairs it unless it has changed since. */
export interface Damage {
  mismatches: Mismatch[];
  repair: Step[];
}

const isIndex = (key: string) => key.startsWith(INDEX_PREFIX);

/** It scans for them, because the list of indexes may itself be damaged. */
async function indexKeys({ redis }: Ledger): Promise<string[]> {
  const pages = redis.scanStream({ match: `${INDEX_PREFIX}*`, count: 1000 });
  return [...new Set<string>((await pages.toArray()).flat())];
}

/** Nothing can be compared or repaired until these keys have been deleted. */
export async function keysOfWrongType(ledger: Ledger): Promise<string[]> {
  const expected = [
    [DIRECTORY_KEY, "set"],
    ...VIEWS.map(({ key }) => [key, "hash"]),
    ...(await indexKeys(ledger)).map((key) => [key, "zset"]),
  ] as [key: string, type: string][];
  const found = await Promise.all(
    expected.map(([key]) => ledger.redis.type(key)),
  );
  return expected
    .filter(([, type], at) => found[at] !== "none" && found[at] !== type)
    .map(([key]) => key);
}

async function compareIndexes(ledger: Ledger, views: ReplayedView[]) {
  const { redis } = ledger;
  const indexes = new Map<string, Map<string, string>>();
  for (const key of await indexKeys(ledger)) indexes.set(key, new Map());
  for (const view of views) {
    for (const [key, id, score] of view.indexEntries())
      indexes.set(key, (indexes.get(key) ?? new Map()).set(id, String(score)));
  }
  const mismatches: Mismatch[] = [];
  for (const [key, scores] of indexes) {
    const stored = new Map<string, string>();
    for await (const page of redis.zscanStream(key, { count: 1000 }))
      for (const [id, score] of pairsOf(page)) stored.set(id, score);
    // If the directory lacks this index, report one id as missing. Adding it lists the index again.
    const [first] = scores.keys();
    if (first && !(await redis.sismember(DIRECTORY_KEY, key)))
      stored.delete(first);
    for (const id of new Set([...stored.keys(), ...scores.keys()])) {
      const found = stored.get(id) ?? "";
      const expected = scores.get(id) ?? "";
      if (found !== expected) mismatches.push({ key, id, found, expected });
    }
  }
  return mismatches;
}

async function damageOf({ redis }: Ledger, id: string, mismatches: Mismatch[]) {
  const repair: Step[] = [];
  for (const { key, found, expected } of mismatches) {
    if (isIndex(key))
      repair.push(["index", key, id, expected === "" ? "" : Number(expected)]);
    else repair.push(["same", key, id, found], ["put", key, id, expected]);
  }
  // An index cannot be guarded, so guard the records that its scores come from.
  if (mismatches.some(({ key }) => isIndex(key))) {
    for (const { key } of VIEWS.filter((view) => view.indexes)) {
      const json = await orUnavailable(redis.hget(key, id));
      repair.push(["same", key, id, json ?? ""]);
    }
  }
  return { mismatches, repair };
}

function damageById(ledger: Ledger, mismatches: Mismatch[]) {
  const byId = new Map<string, Mismatch[]>();
  for (const one of mismatches)
    byId.set(one.id, [...(byId.get(one.id) ?? []), one]);
  return Promise.all([...byId].map(([id, some]) => damageOf(ledger, id, some)));
}

/** When an event was stored: before the replay began, during it, or after the views were compared. */
type Timing = "before" | "during" | "after";

class Replay {
  readonly views: ReplayedView[];
  /** The ids of records that a running service has changed, and that cannot be compared. */
  readonly skipped = new Set<string>();
  events = 0;
  lastEntry = NO_ENTRY;

  constructor(ledger: Ledger) {
    this.views = VIEWS.map((view) => new ReplayedView(ledger, view));
  }

  async apply(raw: RawEntry, timing: Timing): Promise<void> {
    const { id: entry, event } = entryOf(raw);
    const orDamaged = <T>(work: () => T): T => {
      try {
        return work();
      } catch (error) {
        throw damagedEntry(entry, error);
      }
    };
    this.events++;
    this.lastEntry = entry;
    for (const replayed of this.views) {
      const id = orDamaged(() => replayed.view.idOf(event));
      if (id === undefined) continue;
      const needsReload = replayed.needsReload(id, event);
      // The stored record already has a new event applied, so it cannot replace an evicted one.
      const isUnknown =
        timing === "during" && (needsReload || replayed.wasEvicted(id));
      if (isUnknown || timing === "after" || this.skipped.has(id)) {
        this.skipped.add(id);
        continue;
      }
      if (needsReload) await replayed.reload(id);
      orDamaged(() => replayed.apply(id, event));
    }
  }
}

/** Calls `onDamage` with differences as it finds them, and returns the number of events. */
export async function compare(
  ledger: Ledger,
  onDamage: (damage: Damage[]) => unknown,
  window = DEFAULT_WINDOW,
): Promise<number> {
  const replay = new Replay(ledger);
  const end = (await ledger.last())?.id ?? NO_ENTRY;
  let size = 0;
  for await (const page of ledger.pages()) {
    for (const raw of page) {
      const timing = compareIds(raw[0], end) <= 0 ? "before" : "during";
      await replay.apply(raw, timing);
      size += raw[1][3]?.length ?? 0;
      if (size < window || timing === "during") continue;
      size = 0;
      const missing: Mismatch[][] = [];
      for (const view of replay.views) missing.push(await view.evict());
      await onDamage(await damageById(ledger, missing.flat()));
    }
  }

  const mismatches = [await compareIndexes(ledger, replay.views)];
  for (const view of replay.views) mismatches.push(await view.compare());
  const damage = await damageById(ledger, mismatches.flat());
  for await (const page of ledger.pages({ from: `(${replay.lastEntry}` }))
    for (const raw of page) await replay.apply(raw, "after");
  await onDamage(
    damage.filter((one) =>
      one.mismatches.every(({ id }) => !replay.skipped.has(id)),
    ),
  );
  return replay.events;
}
