// The ledger is an append-only Redis stream of events. Views (current holds, tokens and so on) are
// derived from it, and are written in the same atomic step as the events that change them.
//
// Every write is an optimistic transaction:
//   1. The caller's `decide` function reads records and emits events (transaction.ts).
//   2. One Lua script checks that those records are unchanged, and stores the events (commit.ts).
//      If one has changed, `decide` runs again.
//   3. The result is returned only once it is safe from a failover (durability/).
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { type AllowedCall, isHold } from "../holds/allowed-call.ts";
import type { Hold } from "../holds/hold.ts";
import { Refusal } from "../refusal.ts";
import { commit, defineCommit, type Outcome } from "./commit.ts";
import type { Durability, Epoch } from "./durability/durability.ts";
import {
  type DurabilityLevel,
  isStoredWhenFull,
  levelOf,
} from "./durability/levels.ts";
import { readsUnconfirmed } from "./durability/unconfirmed.ts";
import type { EmbeddedFiles } from "./embedded/files.ts";
import type { LedgerEvent } from "./events.ts";
import { Reader } from "./reader.ts";
import { checkWritable } from "./redis/connection.ts";
import { Transaction } from "./transaction.ts";
import { readStoredCall } from "./views/views.ts";

const MAX_ATTEMPTS = 200;

/** Where records can be read: the ledger itself, or a transaction. */
export type Records = Pick<Ledger, "get">;

type Decide<T> = (tx: Transaction) => Promise<T | Refusal>;

/**
 * What a transaction waits for before it returns. Two weaker levels exist for those that write
 * nothing: "history" waits only until any lost history would have been noticed, and "none" not at all.
 */
type Level = DurabilityLevel | "history" | "none";

/** Names a counter that many calls update at once, if the events change one. */
function hotCounterIn(events: readonly LedgerEvent[]): string | undefined {
  for (const event of events) {
    if (event.type === "limit.spent") return event.tally;
    if (event.type === "grant.used") return event.id;
  }
  return undefined;
}

export class Ledger extends Reader {
  /** Called for each event that this process stores. It must not throw. */
  onStored?: (event: LedgerEvent) => void;
  /** Without it, the ledger neither waits for replicas nor notices lost history. */
  durability?: Durability;
  /** Set if Redis is the embedded one. */
  files?: EmbeddedFiles;
  /** If set, any transaction that would store events throws this, unless it is a stop. */
  refusalToStore?: Refusal;
  /** For each lock, a promise that resolves when the last transaction queued for it ends. */
  readonly #locks = new Map<string, Promise<void>>();

  constructor(redis: Redis, options?: { archiveDir?: string }) {
    super(redis, options);
    defineCommit(redis);
  }

  /**
   * Runs `decide` and stores what it emits. It runs again if another writer changes what it read.
   * If it throws, nothing is stored. If it returns a Refusal, its events are stored and the
   * Refusal is then thrown.
   */
  transact<T>(decide: Decide<T>): Promise<T> {
    return this.#run(decide, async (tx) => {
      // It wrote nothing, but its answer may rest on a stop that the replicas lack.
      const repeatsStop =
        this.durability && (await readsUnconfirmed(this.redis, tx.namesRead));
      return repeatsStop ? "stop" : "routine";
    });
  }

  /**
   * Like `transact`, for an agent's request. An answer that comes from the policy alone never waits
   * for replicas. It does wait for the history check, because lost history may include a pause.
   */
  answerCall<T>(decide: Decide<T>, isByPolicyAlone: (result: T) => boolean) {
    return this.#run(decide, (_, result) =>
      !(result instanceof Refusal) && isByPolicyAlone(result)
        ? "history"
        : "routine",
    );
  }

  /** Like `transact`, for work that nobody waits on. If it writes nothing, it does not wait for the replicas. */
  transactInBackground(decide: Decide<void>): Promise<void> {
    return this.#run(decide, () => "none");
  }

  /** For reads whose result leaves the process: returns once a failover could not lose it unnoticed. */
  read<T>(read: (records: Records) => Promise<T>): Promise<T> {
    return this.#run(
      () => read(this),
      () => "routine",
    );
  }

  /** Reads a job's call, whose decision is about to be sent to a queue. Sending a yes counts as a release. */
  callToPublish(id: string) {
    const isYes = (call: Hold | AllowedCall) =>
      !isHold(call) || "use" in call.state;
    return this.#run(
      () => readStoredCall(this, id),
      (_, call) =>
        call && !(call instanceof Refusal) && isYes(call)
          ? "release"
          : "routine",
    );
  }

  /** For a service: checks Redis's history every second. Returns a function that stops it. */
  async startMonitoring(onError: (error: unknown) => void) {
    return (await this.durability?.startMonitoring(onError)) ?? (() => {});
  }

  /** Records any loss of history now, without waiting for the next periodic check. */
  async checkHistory(): Promise<void> {
    await this.durability?.checkHistory();
  }

  /** Throws unless a write would succeed and survive a restart. */
  async checkWritable(): Promise<void> {
    this.files?.checkRoom();
    await this.files?.checkInPlace();
    await checkWritable(this.redis);
  }

  /** Throws unless a release could be confirmed now. */
  async checkCanRelease(): Promise<void> {
    await this.durability?.checkCanRelease();
  }

  /** Closes the connections that the ledger opened itself, which excludes `redis`. */
  close(): void {
    this.durability?.close();
  }

  async #run<T>(
    decide: Decide<T>,
    levelIfReadOnly: (
      tx: Transaction,
      result: T | Refusal,
    ) => Level | Promise<Level>,
  ): Promise<T> {
    let unlock: (() => void) | undefined;
    try {
      for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        const { durability } = this;
        const epoch = durability && (await durability.currentEpoch());
        // Ask before reading, because the reads could miss a loss that is recorded while they run.
        const isUnverified = durability && !durability.isServerVerified;
        const tx = new Transaction(this);
        const result = await decide(tx);
        const level = tx.hasWrites
          ? levelOf(tx.events)
          : await levelIfReadOnly(tx, result);
        if (level === "history" && isUnverified) {
          await durability.waitUntilVerified();
          continue;
        }
        if (await this.#commit(tx, level, epoch)) {
          if (result instanceof Refusal) throw result;
          return result;
        }
        const counter = hotCounterIn(tx.events);
        if (counter && !unlock) unlock = await this.#lock(counter);
        else if (attempt > 0)
          await sleep(Math.random() * Math.min(attempt * 5, 100));
      }
    } finally {
      unlock?.();
    }
    throw new Refusal("unavailable", "Too many changes at once. Try again.");
  }

  /** Returns false if the transaction must be decided again. */
  async #commit(tx: Transaction, level: Level, epoch: Epoch | undefined) {
    const { durability, files } = this;
    if (this.refusalToStore && tx.events.length > 0 && level !== "stop")
      throw this.refusalToStore;
    const steps = tx.hasWrites ? await tx.steps() : [];
    if (files && steps.length > 0) {
      await files.checkInPlace();
      if (level !== "stop") files.checkRoom();
    }
    if (durability && epoch) {
      const isCritical = level === "stop" || level === "release";
      if (isCritical && !(await durability.prepare(epoch, level, tx.events)))
        return false;
      if (!durability.isCurrent(epoch)) return false;
    }
    if (level === "history" || level === "none") return true;

    let outcome: Outcome = "done";
    if (steps.length > 0) {
      const evenIfFull = isStoredWhenFull(tx.events);
      const all = durability?.addOwnSteps(steps, level) ?? steps;
      outcome = await commit(this.redis, all, { evenIfFull });
      await files?.checkInPlace();
    }
    if (outcome === "at-capacity") throw tx.capacityRefusal();
    if (outcome === "entry-missing") durability?.endEpoch();
    if (outcome === "entry-missing" || outcome === "conflict") return false;
    for (const event of tx.events) this.onStored?.(event);
    const entry = outcome === "done" ? undefined : outcome;
    if (epoch) await durability?.makeDurable(epoch, level, entry);
    return true;
  }

  /**
   * Queues behind the other transactions of this process that conflicted over the same counter, so
   * that n of them need n retries and not n². Returns the function that unlocks.
   */
  async #lock(name: string): Promise<() => void> {
    const previous = this.#locks.get(name);
    let resolveOwn = () => {};
    const own = new Promise<void>((resolve) => {
      resolveOwn = resolve;
    });
    this.#locks.set(name, own);
    await previous;
    return () => {
      if (this.#locks.get(name) === own) this.#locks.delete(name);
      resolveOwn();
    };
  }
}
