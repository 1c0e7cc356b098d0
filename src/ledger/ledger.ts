import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import type { Hold } from "../holds/hold.ts";
import { Refusal } from "../refusal.ts";
import { Archive, type Head } from "./archive/archive.ts";
import { commit, type Outcome, teachCommit } from "./commit.ts";
import type { Keeper, Stay } from "./durability/keeper.ts";
import {
  contestedBy,
  passesWhenFull,
  type Stake,
  stakeOf,
} from "./durability/stakes.ts";
import { listUnconfirmed, repeatsBrake } from "./durability/unconfirmed.ts";
import type { EmbeddedFiles } from "./embedded/files.ts";
import { isFrom, NO_ENTRY, type Range } from "./entry-ids.ts";
import {
  type Entry,
  entryOf,
  type LedgerEvent,
  type RawEntry,
} from "./events.ts";
import { Reader, recordFound, recordOf } from "./reader.ts";
import { checkWritable, orUnavailable } from "./redis/connection.ts";
import { Transaction } from "./transaction.ts";
import {
  DIRECTORY_KEY,
  INDEX_PREFIX,
  STREAM_KEY,
  type Table,
} from "./views/table.ts";
import { holds } from "./views/views.ts";

const MAX_ATTEMPTS = 200;
/** An entry can hold a call of 1 MiB. */
export const PAGE = 100;

/** Where records can be read: the ledger itself, or a transaction that guards what it reads. */
export type Records = Pick<Ledger, "get">;

type Decide<T> = (tx: Transaction) => Promise<T | Refusal>;

/** What must be made sure of before a transaction's result is given. */
type Need = Stake | "policy" | "nothing";

export class Ledger {
  readonly redis: Redis;
  readonly archive: Archive;
  readonly #reader: Reader;
  readonly #lastInLine = new Map<string, Promise<void>>();
  /** Hears of each event that this process has stored. It must not throw. */
  onStored?: (event: LedgerEvent) => void;
  /** Without one, whatever Redis says is believed. */
  keeper?: Keeper;
  /** Set if Redis is the embedded one. */
  files?: EmbeddedFiles;
  /** If set, it is thrown in place of storing any event but a brake. */
  refusalToStore?: Refusal;

  constructor(redis: Redis, { archiveDir }: { archiveDir?: string } = {}) {
    this.redis = redis;
    this.archive = new Archive(redis, archiveDir);
    this.#reader = new Reader(redis, this.archive);
    teachCommit(redis);
  }

  /**
   * The way to write. `decide` runs again if another writer changed what it read.
   * If it throws, nothing is stored. If it returns a Refusal, its events are stored and then that is thrown.
   * If it writes nothing, what it read is confirmed all the same, and as a brake if it repeats one.
   */
  transact<T>(decide: Decide<T>): Promise<T> {
    return this.#run(decide, async (tx) =>
      this.keeper && (await repeatsBrake(this.redis, tx.namesRead))
        ? "brake"
        : "news",
    );
  }

  /**
   * As `transact`, for an agent's request, which goes on while replicas are short unless it is a release.
   * An answer that is `byPolicyAlone` and writes nothing never waits for replicas. It waits only until
   * lost history would have been noticed, since a pause may be among the lost.
   */
  answerCall<T>(decide: Decide<T>, byPolicyAlone: (result: T) => boolean) {
    return this.#run(decide, (_, result) =>
      !(result instanceof Refusal) && byPolicyAlone(result) ? "policy" : "news",
    );
  }

  /** As `transact`, for background work. It answers nobody, so it waits for nothing if it writes nothing. */
  transactInBackground(
    decide: (tx: Transaction) => Promise<void>,
  ): Promise<void> {
    return this.#run(decide, () => "nothing");
  }

  /** For whatever is told outside: gives what `read` found only once no failover can lose it unnoticed. */
  read<T>(read: (records: Records) => Promise<T>): Promise<T> {
    return this.#run(
      () => read(this),
      () => "news",
    );
  }

  /** A hold whose end is about to be sent to a queue. Sending a yes is a release. */
  holdToPublish(id: string): Promise<Hold | undefined> {
    return this.#run(
      () => this.get(holds, id),
      (_, hold) =>
        hold && "state" in hold && "use" in hold.state ? "release" : "news",
    );
  }

  /** `ifUnwritten` says what is at stake when the transaction writes nothing. */
  async #run<T>(
    decide: Decide<T>,
    ifUnwritten: (tx: Transaction, result: T | Refusal) => Need | Promise<Need>,
  ): Promise<T> {
    let endTurn: (() => void) | undefined;
    try {
      for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        const stay = this.keeper && (await this.keeper.enter());
        // Before the reads, which may miss a loss that is recorded while they are under way.
        const isInDoubt = this.keeper && !this.keeper.isVouchedFor;
        const tx = new Transaction(this.#reader);
        const result = await decide(tx);
        const need = tx.hasWrites
          ? stakeOf(tx.events)
          : await ifUnwritten(tx, result);
        if (need === "policy" && isInDoubt) {
          await this.keeper?.awaitRoll();
          continue;
        }
        if (await this.#store(tx, need, stay)) {
          if (result instanceof Refusal) throw result;
          return result;
        }
        const contested = contestedBy(tx.events);
        if (contested && !endTurn) endTurn = await this.#turnAt(contested);
        else if (attempt > 0)
          await sleep(Math.random() * Math.min(attempt * 5, 100));
      }
    } finally {
      endTurn?.();
    }
    throw new Refusal("unavailable", "Too many changes at once. Try again.");
  }

  /** False if it has to be decided again. */
  async #store(tx: Transaction, need: Need, stay: Stay | undefined) {
    if (this.refusalToStore && tx.events.length > 0 && need !== "brake")
      throw this.refusalToStore;
    const steps = tx.hasWrites ? await tx.steps() : [];
    if (this.files && steps.length > 0) {
      await this.files.checkInPlace();
      if (need !== "brake") this.files.checkRoom();
    }
    const { keeper } = this;
    if (keeper && stay) {
      const isVital = need === "brake" || need === "release";
      if (isVital && !(await keeper.prepare(stay, need, tx.events)))
        return false;
      if (!keeper.isCurrent(stay)) return false;
    }
    if (need === "policy" || need === "nothing") return true;

    let outcome: Outcome = "done";
    if (steps.length > 0) {
      const evenIfFull = passesWhenFull(tx.events);
      const listed = keeper && need === "brake" ? listUnconfirmed(steps) : [];
      const all = [...(keeper?.guards() ?? []), ...steps, ...listed];
      outcome = await orUnavailable(commit(this.redis, all, { evenIfFull }));
      await this.files?.checkInPlace();
    }
    if (outcome === "full") throw tx.refusalWhenFull();
    if (outcome === "gone") keeper?.doubt();
    if (outcome === "gone" || outcome === "clash") return false;
    for (const event of tx.events) this.onStored?.(event);
    const entry = outcome === "done" ? undefined : outcome;
    if (stay) await keeper?.secure(stay, need, entry);
    return true;
  }

  /** For a service: follows Redis every second from now on. Gives how to stop. */
  async startMonitoring(
    onFailure: (error: unknown) => void,
  ): Promise<() => unknown> {
    return (await this.keeper?.start(onFailure)) ?? (() => {});
  }

  /** Has any loss of history recorded now, and not at the next release or within a second. */
  async checkHistory(): Promise<void> {
    await this.keeper?.checkHistory();
  }

  /** Refuses unless a write would succeed, and would last. */
  async checkWritable(): Promise<void> {
    this.files?.checkRoom();
    await this.files?.checkInPlace();
    await checkWritable(this.redis);
  }

  /** Refuses unless a release could be confirmed now. */
  async checkCanRelease(): Promise<void> {
    await this.keeper?.check();
  }

  /** Ends the connections that it made itself. */
  close(): void {
    this.keeper?.close();
  }

  /** Waits for those ahead in this process, so that n rivals need n more tries, and not n². Gives how to leave. */
  async #turnAt(name: string): Promise<() => void> {
    const ahead = this.#lastInLine.get(name);
    let leave = () => {};
    const own = new Promise<void>((resolve) => {
      leave = resolve;
    });
    this.#lastInLine.set(name, own);
    await ahead;
    return () => {
      if (this.#lastInLine.get(name) === own) this.#lastInLine.delete(name);
      leave();
    };
  }

  async get<T>(table: Table<T>, id: string): Promise<T | undefined> {
    return recordFound(table, await this.#reader.find(table, id));
  }

  /** Those that exist, in the order asked for. */
  async getMany<T>(table: Table<T>, ids: string[]): Promise<T[]> {
    const found = await Promise.all(ids.map((id) => this.get(table, id)));
    return found.filter((record) => record !== undefined);
  }

  /** For small tables. */
  async getAll<T>(table: Table<T>): Promise<Map<string, T>> {
    const all = Object.entries(
      await orUnavailable(this.redis.hgetall(table.key)),
    );
    return new Map(all.map(([id, json]) => [id, JSON.parse(json)]));
  }

  /** The ids in an index with a score up to `maxScore`, lowest first. */
  ids(index: string, maxScore?: number | "+inf"): Promise<string[]> {
    return this.#reader.ids(index, maxScore);
  }

  /** The first `count` ids of an index with their scores, and how many it holds. */
  async firstInIndex(index: string, count: number) {
    const key = INDEX_PREFIX + index;
    const [flat, size] = await orUnavailable(
      Promise.all([
        this.redis.zrange(key, 0, String(count - 1), "WITHSCORES"),
        this.redis.zcard(key),
      ]),
    );
    return { entries: pairsOf(flat), size };
  }

  /** How many ids of an index have a score from `min` to `max`. */
  count(
    index: string,
    min: number | "-inf" = "-inf",
    max: number | "+inf" = "+inf",
  ) {
    return orUnavailable(this.redis.zcount(INDEX_PREFIX + index, min, max));
  }

  async indexNames(): Promise<string[]> {
    const keys = await orUnavailable(this.redis.smembers(DIRECTORY_KEY));
    return keys.map((key) => key.slice(INDEX_PREFIX.length));
  }

  /** The latest entry. It never moves to the archive. Reading it refuses a ledger that a later release wrote. */
  async last(): Promise<Entry | undefined> {
    const latest = this.redis.xrevrange(STREAM_KEY, "+", "-", "COUNT", 1);
    return (await orUnavailable(latest)).map(entryOf)[0];
  }

  /** Whether Redis has the entry, or the archive has passed it. It opens no file. */
  async hasReached(id: string): Promise<boolean> {
    const found = await orUnavailable(this.redis.xrange(STREAM_KEY, id, id));
    if (found.length > 0) return true;
    const head = recordOf<Head>(await this.archive.head());
    return isFrom(id, head?.newest.ends[STREAM_KEY] ?? NO_ENTRY);
  }

  /** The ledger in order. `from` is as XRANGE takes it. */
  async *entries(from = "-"): AsyncGenerator<Entry> {
    for await (const page of this.pages({ from }))
      for (const raw of page) yield entryOf(raw);
  }

  /** A range of the ledger, or of the stream `key`: from the archive's files, and then from Redis. */
  async *pages({
    key = STREAM_KEY,
    from = "-",
    to = "+",
    count = PAGE,
  }: Partial<Range & { key: string; count: number }> = {}): AsyncGenerator<
    RawEntry[]
  > {
    for (let start = from; ; ) {
      const [reply, json] = await Promise.all([
        orUnavailable(this.redis.xrange(key, start, to, "COUNT", count)),
        this.archive.head(),
      ]);
      // ioredis keeps a reply for long enough to get it into V8's old generation, which is slow to clear.
      const page = reply.splice(0);
      const head = recordOf<Head>(json);
      const moved = head?.newest.ends[key] ?? NO_ENTRY;
      if (head && isFrom(start, moved)) {
        yield* this.archive.pages(head, key, { from: start, to });
        start = `(${moved}`;
        continue;
      }
      if (page.length > 0) yield page;
      if (page.length < count) return;
      start = `(${page.at(-1)?.[0]}`;
    }
  }

  /** What Redis has of any stream, with a page in memory at a time. */
  async *stream(key: string, from: string): AsyncGenerator<RawEntry> {
    for (let start = from; ; ) {
      const page = await orUnavailable(
        this.redis.xrange(key, start, "+", "COUNT", PAGE),
      );
      yield* page;
      if (page.length < PAGE) return;
      start = `(${page.at(-1)?.[0]}`;
    }
  }
}

/** Redis lists a sorted set as id, score, id, score. */
export function pairsOf(flat: string[]): [id: string, value: string][] {
  const pairs: [string, string][] = [];
  for (let i = 0; i < flat.length; i += 2) {
    pairs.push([flat[i] as string, flat[i + 1] as string]);
  }
  return pairs;
}
