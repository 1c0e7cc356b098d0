// The history check. It asks Redis which server it is and whether it still has the entry of every
// high-water mark, and records a loss if it does not. In the same round trip it reads the heartbeats
// and the replica quorum, and then brings both up to date.
import { randomUUID } from "node:crypto";
import { isRecorded, type Loss } from "../../holds/rewind.ts";
import { coalesce } from "../../time/coalesce.ts";
import { SECOND } from "../../time/duration.ts";
import { lastArchived } from "../archive/archive.ts";
import { commit, type Step } from "../commit.ts";
import { NO_ENTRY, timeOfEntry } from "../entry-ids.ts";
import type { Reader } from "../reader.ts";
import { jsonOf, sideTable } from "../views/table.ts";
import { ALL_PAUSES, pauses } from "../views/views.ts";
import {
  absentProcesses,
  type Heartbeats,
  heartbeats,
  heartbeatWrites,
  removeHeartbeat,
} from "./heartbeats.ts";
import type { Mark } from "./mark-files.ts";
import { entryGuard, type HighWaterMarks } from "./marks.ts";
import { nextQuorum, type Quorum, quorums } from "./quorum.ts";
import { ConnectionLost, readServer, type Server } from "./server.ts";

/** How long the other machines have to check in on a new server. */
const CHECK_IN_TIMEOUT_MS = 8 * SECOND;

const ledgerIds = sideTable<string>("ledger");
/** The id of the record in a table that has only one. */
const ONLY = "only";

export interface HistoryOptions {
  marks: HighWaterMarks;
  /** DESK_REPLICAS. */
  fixedQuorum?: number;
  // These two run during a check, so they must write through a ledger that has no `durability`.
  // Both must be safe to repeat.
  recordLoss(loss: Loss): Promise<void>;
  revokeAgain(tokenHashes: string[]): Promise<void>;
}

export interface Status {
  server: Server;
  quorum: Quorum;
  /** The marks that were checked. Each one's entry is in Redis, or is gone for a known reason. */
  marks: Mark[];
  /** Whether every machine has compared its marks with this server, or has been given up on. */
  isVerified: boolean;
}

export class HistoryCheck {
  readonly #reader: Reader;
  readonly #marks: HighWaterMarks;
  readonly #options: HistoryOptions;
  /** Set while this process sends heartbeats. A service does, and a command does not. */
  #processId?: string;
  #disconnects = 0;
  /** The server that had a full comparison of the marks on the current connection. */
  #comparedServer?: string;
  #waitingForOthersSince?: number;
  /** The server on which the latest loss was recorded. */
  #serverOfLastLoss?: string;

  constructor(reader: Reader, options: HistoryOptions) {
    this.#reader = reader;
    this.#marks = options.marks;
    this.#options = options;
    reader.redis.on("close", () => {
      this.#disconnects++;
      this.#comparedServer = undefined;
    });
  }

  /** Throws if the connection drops meanwhile, because the replies could come from two servers. */
  readonly run = coalesce(async (): Promise<Status> => {
    const disconnects = this.#disconnects;
    const status = await this.#check();
    if (disconnects === this.#disconnects) return status;
    this.#comparedServer = undefined;
    throw new ConnectionLost();
  });

  startHeartbeats(): void {
    this.#processId = randomUUID();
  }

  /** A last check shows that Redis has all that this process acknowledged, so nobody need wait for it. */
  async stopHeartbeats(): Promise<void> {
    const processId = this.#processId;
    if (!processId) return;
    await this.run();
    this.#processId = undefined;
    await this.#write([removeHeartbeat(processId)]);
  }

  async #check(): Promise<Status> {
    const reader = this.#reader;
    let marks = await this.#marks.all();
    const [server, beats, storedQuorum, isIntact] = await Promise.all([
      readServer(reader.redis),
      reader.getAll(heartbeats),
      reader.get(quorums, ONLY),
      this.#hasEntries(marks.filter((mark) => this.#marks.isRequired(mark))),
    ]);
    if (!isIntact || server.id !== this.#comparedServer) {
      marks = await this.#compareMarks(server);
      this.#comparedServer = server.id;
      this.#waitingForOthersSince = undefined;
    }

    // A backup that was restored on another server remembers replicas that this one never had.
    const isRestored =
      this.#serverOfLastLoss === server.id &&
      storedQuorum?.server !== server.id;
    const previous = isRestored ? undefined : storedQuorum;
    const quorum = nextQuorum(previous, server, this.#options.fixedQuorum);
    const isWorthStoring = storedQuorum !== undefined || quorum.count > 0;

    const machine = this.#marks.files.machineId;
    const writes = this.#processId
      ? heartbeatWrites(beats, server, machine, this.#processId)
      : [];
    if (isWorthStoring && jsonOf(quorum) !== jsonOf(storedQuorum))
      writes.push(["put", quorums.key, ONLY, jsonOf(quorum)]);
    // A Redis that takes no writes releases nothing anyway, and allowed calls must still pass.
    if (writes.length > 0) await this.#write(writes).catch(() => {});

    const absent = absentProcesses(beats, server, machine);
    const isVerified =
      absent.size === 0 || (await this.#giveUp(absent, server));
    return { server, quorum, marks, isVerified };
  }

  /** Looks for each mark's entry, records a loss if a required one is missing, and returns the marks. */
  async #compareMarks(server: Server): Promise<Mark[]> {
    this.#marks.ledgerId = await this.#ledgerId();
    const marks = await this.#marks.all();
    const found = await Promise.all(
      marks.map((mark) => this.#hasEntries([mark])),
    );
    await this.#readKnownGaps();
    const missing = marks.filter((_, index) => !found[index]);
    const lost = missing.filter((mark) => this.#marks.isRequired(mark));
    if (lost.length > 0) {
      const times = lost.map(({ entry }) => timeOfEntry(entry));
      await this.#recordLoss("missing", Math.max(...times), server);
    }
    // Do this even if another machine recorded the loss, since it did not know of these tokens.
    if (missing.length > 0)
      await this.#options.revokeAgain(this.#marks.files.revoked());
    return marks;
  }

  async #hasEntries(marks: Mark[]): Promise<boolean> {
    if (marks.length === 0) return true;
    const outcome = await commit(this.#reader.redis, marks.map(entryGuard));
    return outcome !== "entry-missing";
  }

  /** Entries may be missing for two known reasons: they were archived, or their loss is on record. */
  async #readKnownGaps(): Promise<void> {
    const [head, rewind] = await Promise.all([
      this.#reader.archive.head(),
      this.#latestRewind(),
    ]);
    this.#serverOfLastLoss = rewind?.server;
    this.#marks.requiredAfter = Math.max(
      timeOfEntry(lastArchived(head) ?? NO_ENTRY),
      rewind?.through ?? 0,
    );
  }

  async #latestRewind() {
    return (await this.#reader.get(pauses, ALL_PAUSES))?.rewind;
  }

  async #recordLoss(cause: Loss["cause"], lastKnown: number, server: Server) {
    // The last entry that survived is not always the newest: others may have written since the loss.
    const survivor = await this.#reader.lastUpTo(lastKnown);
    const since = survivor && timeOfEntry(survivor[0]);
    const through = Math.max(lastKnown, server.now);
    const loss = { cause, server: server.id, since, lastKnown, through };
    await this.#options.recordLoss(loss);
    await this.#readKnownGaps();
  }

  /**
   * A machine that does not check in may have acknowledged anything, so after a timeout its absence
   * is recorded as a loss. Returns false while it is still being waited for.
   */
  async #giveUp(absent: Heartbeats, server: Server): Promise<boolean> {
    const lastKnown = Math.max(...[...absent.values()].map(({ at }) => at));
    const loss = { cause: "unvouched", server: server.id, lastKnown } as const;
    if (!isRecorded(loss, await this.#latestRewind())) {
      this.#waitingForOthersSince ??= server.now;
      const waited = server.now - this.#waitingForOthersSince;
      // Only a service gives up on a machine. A command releases nothing, so it need not.
      if (!this.#processId || waited < CHECK_IN_TIMEOUT_MS) return false;
      await this.#recordLoss(loss.cause, lastKnown, server);
    }
    await this.#write([...absent.keys()].map(removeHeartbeat));
    return true;
  }

  /** The id is the first entry's, so that a backup from before it was stored gets the same one again. */
  async #ledgerId(): Promise<string> {
    const stored = await this.#reader.get(ledgerIds, ONLY);
    if (stored) return stored;
    const id = (await this.#reader.firstFrom("-"))?.[0] ?? randomUUID();
    const outcome = await this.#write([
      ["same", ledgerIds.key, ONLY, ""],
      ["put", ledgerIds.key, ONLY, jsonOf(id)],
    ]);
    return outcome === "conflict" ? this.#ledgerId() : id;
  }

  #write(steps: Step[]) {
    return commit(this.#reader.redis, steps, { evenIfFull: true });
  }
}
