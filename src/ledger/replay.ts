// Replays the stream and compares the result with the stored views. It is safe beside a running
// service: a record that a new event touches during the comparison is left out of it.
import { commit, type Step } from "./commit.ts";
import { damagedEntry, type LedgerEvent } from "./events.ts";
import { type Ledger, pairsOf } from "./ledger.ts";
import { jsonOf, recordOf } from "./reader.ts";
import { DIRECTORY_KEY, INDEX_PREFIX, indexesOf } from "./table.ts";
import { VIEWS } from "./views.ts";

export interface Difference {
  key: string;
  id: string;
  problem: "missing" | "different" | "not in the ledger" | "of the wrong type";
  /** What mends it. Absent for a key of the wrong type, which has to go. */
  steps?: Step[];
}

class Replay {
  events = 0;
  /** By key and then id: a record's JSON, or its score in an index. */
  readonly expected = new Map<string, Map<string, string>>();
  #from = "-";

  at(key: string): Map<string, string> {
    const records = this.expected.get(key) ?? new Map();
    this.expected.set(key, records);
    return records;
  }

  /** Reads on to the end of the stream, and returns the ids of the records that changed. */
  async advance(ledger: Ledger): Promise<Set<string>> {
    const touched = new Set<string>();
    for await (const { id: position, event } of ledger.entries(this.#from)) {
      this.events++;
      this.#from = `(${position}`;
      try {
        this.#apply(event, touched);
      } catch (error) {
        throw damagedEntry(position, error);
      }
    }
    return touched;
  }

  #apply(event: LedgerEvent, touched: Set<string>): void {
    for (const view of VIEWS) {
      const id = view.idOf(event);
      if (id === undefined) continue;
      touched.add(id);
      const records = this.at(view.key);
      const before = recordOf(records.get(id) ?? "");
      const record = view.evolve(before, event);
      if (record === undefined) records.delete(id);
      else records.set(id, jsonOf(record));
      for (const [key] of indexesOf(view, before)) this.at(key).delete(id);
      for (const [key, score] of indexesOf(view, record)) {
        this.at(key).set(id, String(score));
      }
    }
  }

  /** A mend of an index holds only while the records with that id are as replayed. */
  guardsFor(id: string): Step[] {
    return VIEWS.filter((view) => view.indexes).map(({ key }) => [
      "same",
      key,
      id,
      this.at(key).get(id) ?? "",
    ]);
  }
}

async function compareKey({ redis }: Ledger, replay: Replay, key: string) {
  const isIndex = key.startsWith(INDEX_PREFIX);
  const type = await redis.type(key);
  if (type !== "none" && type !== (isIndex ? "zset" : "hash")) {
    return [{ key, id: "", problem: "of the wrong type" } satisfies Difference];
  }
  const expected = replay.at(key);
  const differences: Difference[] = [];
  const differ = (
    id: string,
    found: string,
    problem: Difference["problem"],
  ) => {
    const right = expected.get(id) ?? "";
    const steps: Step[] = isIndex
      ? [
          ...replay.guardsFor(id),
          ["file", key, id, right === "" ? "" : Number(right)],
        ]
      : [
          ["same", key, id, found],
          ["put", key, id, right],
        ];
    differences.push({ key, id, problem, steps });
  };

  const unseen = new Set(expected.keys());
  const options = { count: 1000 };
  const pages = isIndex
    ? redis.zscanStream(key, options)
    : redis.hscanStream(key, options);
  for await (const page of pages) {
    for (const [id, found] of pairsOf(page)) {
      unseen.delete(id);
      if (!expected.has(id)) differ(id, found, "not in the ledger");
      else if (found !== expected.get(id)) differ(id, found, "different");
    }
  }
  for (const id of unseen) differ(id, "", "missing");

  // Filing any one id again puts its index back in the directory.
  const [first] = expected.keys();
  if (isIndex && first && !(await redis.sismember(DIRECTORY_KEY, key))) {
    differ(first, "", "missing");
  }
  return differences;
}

async function compare(ledger: Ledger, replay: Replay): Promise<Difference[]> {
  await replay.advance(ledger);
  if (!["none", "set"].includes(await ledger.redis.type(DIRECTORY_KEY))) {
    return [{ key: DIRECTORY_KEY, id: "", problem: "of the wrong type" }];
  }
  const keys = new Set([
    ...VIEWS.map(({ key }) => key),
    ...replay.expected.keys(),
  ]);
  const stored = ledger.redis.scanStream({
    match: `${INDEX_PREFIX}*`,
    count: 1000,
  });
  for await (const page of stored) for (const key of page) keys.add(key);

  const differences: Difference[][] = [];
  for (const key of keys)
    differences.push(await compareKey(ledger, replay, key));
  const touched = await replay.advance(ledger);
  return differences.flat().filter(({ id }) => !touched.has(id));
}

export async function verify(ledger: Ledger) {
  const replay = new Replay();
  const differences = await compare(ledger, replay);
  return { events: replay.events, differences };
}

/** Rewrites whatever differs. An index can be mended only after its record, so it takes some rounds. */
export async function rebuild(ledger: Ledger) {
  const replay = new Replay();
  let mended = 0;
  let differences = await compare(ledger, replay);
  for (let round = 0; round < 5 && differences.length > 0; round++) {
    for (let start = 0; start < differences.length; start += 500) {
      const mends = differences
        .slice(start, start + 500)
        .map(({ key, steps }) =>
          steps ? commit(ledger.redis, steps) : ledger.redis.unlink(key),
        );
      // A mend can fail on a damaged key that goes in this same round.
      for (const result of await Promise.allSettled(mends)) {
        if (result.status === "fulfilled" && result.value !== "clash") mended++;
      }
    }
    differences = await compare(ledger, replay);
  }
  return { events: replay.events, mended, differences };
}
