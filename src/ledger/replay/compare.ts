// Replays the stream and compares the result with the stored views. It is safe beside a running
// service: a record that a new event touches during the comparison is left out of it.

import type { Step } from "../commit.ts";
import { compareIds, NO_ENTRY } from "../entry-ids.ts";
import { damagedEntry, entryOf, type RawEntry } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { orUnavailable } from "../redis/connection.ts";
import { pairsOf } from "../redis/replies.ts";
import { DIRECTORY_KEY, INDEX_PREFIX } from "../views/table.ts";
import { VIEWS } from "../views/views.ts";
import { type Mismatch, ReplayedView } from "./replayed-view.ts";

/** Records are compared and forgotten after this many characters of events. */
const WINDOW = 256 * 1024;

/** What is wrong with one id, and the one commit that mends it unless it has changed since. */
export interface Damage {
  mismatches: Mismatch[];
  steps: Step[];
}

export type OnDamage = (damage: Damage[]) => Promise<void> | void;

const isIndex = (key: string) => key.startsWith(INDEX_PREFIX);

async function indexKeys({ redis }: Ledger): Promise<string[]> {
  const keys = new Set<string>();
  const pages = redis.scanStream({ match: `${INDEX_PREFIX}*`, count: 1000 });
  for await (const page of pages) for (const key of page) keys.add(key);
  return [...keys];
}

/** Nothing can be compared or mended until these have gone. */
export async function keysOfWrongType(ledger: Ledger): Promise<string[]> {
  const wanted = [
    [DIRECTORY_KEY, "set"],
    ...VIEWS.map(({ key }) => [key, "hash"]),
    ...(await indexKeys(ledger)).map((key) => [key, "zset"]),
  ] as [key: string, type: string][];
  const types = await Promise.all(
    wanted.map(([key]) => ledger.redis.type(key)),
  );
  return wanted
    .filter(([, type], at) => types[at] !== "none" && types[at] !== type)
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
    // Filing any one id again puts its index back in the directory.
    const [first] = scores.keys();
    if (first && !(await redis.sismember(DIRECTORY_KEY, key)))
      stored.delete(first);
    for (const id of new Set([...stored.keys(), ...scores.keys()])) {
      const [found = "", right = ""] = [stored.get(id), scores.get(id)];
      if (found !== right) mismatches.push({ key, id, found, right });
    }
  }
  return mismatches;
}

/** A mend of an index holds only while the records with that id stay as they are now. */
async function damageOf({ redis }: Ledger, mismatches: Mismatch[]) {
  const guards: Step[] = [];
  const writes: Step[] = [];
  for (const { key, id, found, right } of mismatches) {
    if (isIndex(key)) {
      writes.push(["index", key, id, right === "" ? "" : Number(right)]);
    } else {
      guards.push(["same", key, id, found]);
      writes.push(["put", key, id, right]);
    }
  }
  const id = mismatches.find(({ key }) => isIndex(key))?.id;
  for (const { key, indexes } of VIEWS) {
    if (id === undefined || !indexes) continue;
    guards.push([
      "same",
      key,
      id,
      (await orUnavailable(redis.hget(key, id))) ?? "",
    ]);
  }
  return { mismatches, steps: [...guards, ...writes] };
}

function damageAmong(ledger: Ledger, mismatches: Mismatch[]) {
  const byId = new Map<string, Mismatch[]>();
  for (const one of mismatches)
    byId.set(one.id, [...(byId.get(one.id) ?? []), one]);
  return Promise.all([...byId.values()].map((some) => damageOf(ledger, some)));
}

class Replay {
  events = 0;
  readonly views: ReplayedView[];
  /** The ids of records that a running service has changed, and that cannot be compared. */
  readonly leftOut = new Set<string>();
  #last = NO_ENTRY;

  constructor(ledger: Ledger) {
    this.views = VIEWS.map((view) => new ReplayedView(ledger, view));
  }

  get rest() {
    return { from: `(${this.#last}` };
  }

  /** A "late" event was stored after the replay began, so the store may be past what was forgotten. */
  async take(raw: RawEntry, when: "early" | "late" | "too late") {
    const { id: position, event } = entryOf(raw);
    const guarded = <T>(work: () => T): T => {
      try {
        return work();
      } catch (error) {
        throw damagedEntry(position, error);
      }
    };
    this.events++;
    this.#last = position;
    for (const replayed of this.views) {
      const id = guarded(() => replayed.view.idOf(event));
      if (id === undefined) continue;
      const lacks = replayed.lacks(id, event);
      const isInDoubt = when === "late" && (lacks || replayed.hasForgotten(id));
      if (isInDoubt || when === "too late" || this.leftOut.has(id)) {
        this.leftOut.add(id);
        continue;
      }
      if (lacks) await replayed.recall(id);
      guarded(() => replayed.apply(id, event));
    }
  }
}

/** Tells `onDamage` of differences as it finds them, and gives the number of events. */
export async function compare(
  ledger: Ledger,
  onDamage: OnDamage,
  window = WINDOW,
): Promise<number> {
  const replay = new Replay(ledger);
  const end = (await ledger.last())?.id ?? NO_ENTRY;
  let size = 0;
  for await (const page of ledger.pages()) {
    for (const raw of page) {
      const isEarly = compareIds(raw[0], end) <= 0;
      await replay.take(raw, isEarly ? "early" : "late");
      size += raw[1][3]?.length ?? 0;
      if (size < window || !isEarly) continue;
      size = 0;
      const missing: Mismatch[][] = [];
      for (const view of replay.views) missing.push(await view.forget());
      await onDamage(await damageAmong(ledger, missing.flat()));
    }
  }

  const mismatches = [await compareIndexes(ledger, replay.views)];
  for (const view of replay.views) mismatches.push(await view.compare());
  const damage = await damageAmong(ledger, mismatches.flat());
  for await (const page of ledger.pages(replay.rest))
    for (const raw of page) await replay.take(raw, "too late");
  await onDamage(
    damage.filter((one) =>
      one.mismatches.every(({ id }) => !replay.leftOut.has(id)),
    ),
  );
  return replay.events;
}
