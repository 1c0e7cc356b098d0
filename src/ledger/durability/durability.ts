// Redis can forget a write that it has acknowledged: in a failover to a replica that lagged, or when
// a backup is restored. If it forgot that an approval was used, the call could run a second time.
// This folder prevents such a loss where it can, and otherwise notices it before the next release.
//
// Each transaction goes through these steps:
//   1. `currentEpoch`: on a new connection, check that Redis still has every entry that this machine
//      acknowledged (history.ts). If it does not, record the loss, which voids all approvals.
//   2. `prepare`: check again before a release, or a stop such as a denial or a pause (levels.ts). A
//      release also waits until the other machines have checked (heartbeats.ts).
//   3. The commit, which fails if Redis lacks the last entry that this process acknowledged, its
//      high-water mark (`addOwnSteps`).
//   4. `makeDurable`: wait for the replicas (replicas.ts, quorum.ts), and save the entry's id on
//      disk as the new high-water mark (marks.ts). Only then does the caller get its answer.
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "ioredis";
import { Refusal } from "../../refusal.ts";
import { SECOND } from "../../time/duration.ts";
import { runPeriodically } from "../../time/periodic.ts";
import type { Step } from "../commit.ts";
import type { LedgerEvent } from "../events.ts";
import { Reader } from "../reader.ts";
import { HistoryCheck, type HistoryOptions, type Status } from "./history.ts";
import type { DurabilityLevel } from "./levels.ts";
import type { HighWaterMarks } from "./marks.ts";
import { MISSING_REPLICA_TIMEOUT_MS } from "./quorum.ts";
import { NotReplicated, Replicas } from "./replicas.ts";
import { ConnectionLost } from "./server.ts";
import {
  clearUnconfirmed,
  listUnconfirmed,
  markUnconfirmed,
} from "./unconfirmed.ts";

/**
 * The life of one connection to one Redis server, from the moment its history was checked. Epochs
 * are compared by identity. A transaction that does not commit in the epoch it began in is retried.
 */
export type Epoch = { server: string };

export class Durability {
  readonly #reader: Reader;
  readonly #marks: HighWaterMarks;
  readonly #history: HistoryCheck;
  readonly #replicas: Replicas;
  #epoch?: Epoch;
  /** The result of the latest history check. */
  #status?: Status;

  constructor(redis: Redis, address: string, options: HistoryOptions) {
    this.#reader = new Reader(redis);
    this.#marks = options.marks;
    this.#history = new HistoryCheck(this.#reader, options);
    this.#replicas = new Replicas(
      address,
      () => this.#replicasNeeded,
      (server) => {
        // The address now leads to another server. Leave the old one, which may still take writes.
        if (this.#epoch && this.#epoch.server !== server)
          redis.disconnect(true);
      },
    );
    redis.on("close", () => this.endEpoch());
  }

  /** How many replicas must confirm a write. */
  get #replicasNeeded(): number {
    return this.#status?.quorum.count ?? 0;
  }

  /** Call this before a transaction reads anything. It checks the history first if no epoch is open. */
  currentEpoch(): Epoch | Promise<Epoch> {
    return this.#epoch ?? this.checkHistory().then(({ epoch }) => epoch);
  }

  isCurrent(epoch: Epoch): boolean {
    return epoch === this.#epoch;
  }

  /** Makes the next transaction check the history first. */
  endEpoch(): void {
    this.#epoch = undefined;
  }

  /** Records any loss of history, and opens an epoch unless one is open on this server. */
  async checkHistory(): Promise<Status & { epoch: Epoch }> {
    const status = await this.#history.run();
    const server = status.server.id;
    const epoch = this.#epoch?.server === server ? this.#epoch : { server };
    this.#replicas.disconnectUnlessOn(server);
    this.#status = status;
    this.#epoch = epoch;
    return { epoch, ...status };
  }

  /** Whether, at the latest check, every machine had compared its marks with this server. */
  get isServerVerified(): boolean {
    return this.#status?.isVerified ?? false;
  }

  async waitUntilVerified(): Promise<void> {
    while (!(await this.checkHistory()).isVerified) await sleep(100);
  }

  /** Runs before a stop or a release is committed. Returns false if it must be decided again. */
  async prepare(
    epoch: Epoch,
    level: DurabilityLevel,
    events: readonly LedgerEvent[],
  ): Promise<boolean> {
    this.#saveRevocations(events);
    const { isVerified } = await this.checkHistory();
    if (level !== "release") return true;
    if (!isVerified) {
      await this.waitUntilVerified();
      return false;
    }
    // Fail now if `makeDurable` would, so that an approval is not spent on an answer never given.
    this.#marks.checkWritable();
    if (this.#replicasNeeded > 0 && this.isCurrent(epoch))
      await this.#replicas.confirm(epoch.server);
    return true;
  }

  /** Adds a guard for the high-water mark to a commit, and lists a stop as unconfirmed (unconfirmed.ts). */
  addOwnSteps(steps: Step[], level: DurabilityLevel): Step[] {
    const unconfirmed = level === "stop" ? markUnconfirmed(steps) : [];
    return [...this.#marks.guards(), ...steps, ...unconfirmed];
  }

  /**
   * Runs between the commit and the answer. `entry` is the last one that the commit appended. If it
   * appended none, the answer rests on what was read, so the ledger's latest entry is used.
   */
  async makeDurable(epoch: Epoch, level: DurabilityLevel, entry?: string) {
    if (level === "routine" && !entry && this.#replicasNeeded === 0) return;
    const checkedMarks = this.#status?.marks ?? [];
    const last = entry ?? (await this.#lastEntryId(epoch));
    await this.#waitForReplicas(epoch, level, entry !== undefined);
    if (!last) return;
    try {
      await this.#marks.advance(last);
      if (level === "routine") return;
      // Remove the marks of earlier processes. A restore of the data folder would leave such a file
      // unchanged, and so could go unnoticed.
      if (this.isCurrent(epoch)) this.#marks.removeOlder(checkedMarks);
      await this.#marks.files.sync();
    } catch (error) {
      // A full disk stops releases, but must not stop a denial or the cards that report the fault.
      if (level === "release") throw error;
    }
  }

  /** Throws unless a release could be confirmed now. */
  async checkCanRelease(): Promise<void> {
    const { epoch } = await this.checkHistory();
    this.#marks.checkWritable();
    if (this.#replicasNeeded > 0) await this.#replicas.confirm(epoch.server);
  }

  /** For a service: sends heartbeats and checks the history every second. Returns a function that stops it. */
  async startMonitoring(onError: (error: unknown) => void) {
    this.#history.startHeartbeats();
    await this.waitUntilVerified();
    const monitor = runPeriodically(SECOND, () => this.#catchUp(), onError);
    return () => {
      void monitor.stop();
      return this.#history.stopHeartbeats().catch(onError);
    };
  }

  close(): void {
    this.#replicas.close();
  }

  /** Advances the mark past what other machines have stored, so that this one would notice its loss too. */
  async #catchUp(): Promise<void> {
    const { redis } = this.#reader;
    const { epoch, marks } = await this.checkHistory();
    const unconfirmed = await listUnconfirmed(redis);
    const last = await this.#lastEntryId(epoch);
    if (!last) return;
    if (this.#marks.isUpToDate(last, marks) && unconfirmed.length === 0) return;
    await this.#waitForReplicas(epoch, "release", false);
    if (!this.isCurrent(epoch)) return;
    await this.#marks.advance(last);
    this.#marks.removeOlder(marks);
    if (unconfirmed.length === 0) return;
    await this.#marks.files.sync();
    await clearUnconfirmed(redis, unconfirmed);
  }

  /** Saves them before the commit, because its reply may be lost. */
  #saveRevocations(events: readonly LedgerEvent[]): void {
    try {
      for (const event of events) {
        if (event.type === "token.revoked")
          this.#marks.files.addRevoked(event.hash);
      }
    } catch {
      // The revocation must still go ahead. If history is lost, a manager is told to check the tokens.
    }
  }

  async #waitForReplicas(
    epoch: Epoch,
    level: DurabilityLevel,
    hasWritten: boolean,
  ): Promise<void> {
    // "No replica is needed" holds only if it was learnt from the server that the transaction used.
    if (this.#replicasNeeded === 0 && this.#status?.server.id === epoch.server)
      return;
    if (level === "routine" && this.#areReplicasLongMissing(epoch)) return;
    try {
      await this.#replicas.confirm(epoch.server);
    } catch (error) {
      if (!(error instanceof NotReplicated)) throw error;
      // New holds and cards go ahead: their loss would be noticed, and releases nothing.
      if (level === "routine") return;
      if (level === "release" || !hasWritten) throw error;
      throw new Refusal(
        "unavailable",
        `This is stored and in force, but not confirmed. ${error.message}`,
      );
    }
  }

  #areReplicasLongMissing(epoch: Epoch): boolean {
    if (!this.#status || !this.isCurrent(epoch)) return false;
    const { quorum, server } = this.#status;
    const missingFor = server.now - (quorum.shortSince ?? server.now);
    return missingFor >= MISSING_REPLICA_TIMEOUT_MS;
  }

  async #lastEntryId(epoch: Epoch): Promise<string | undefined> {
    const latest = await this.#reader.lastUpTo("+");
    if (!this.isCurrent(epoch)) throw new ConnectionLost();
    return latest?.[0];
  }
}
