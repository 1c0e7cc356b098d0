// If its append-only file is deleted or replaced, Redis keeps writing to the old inode and keeps
// acknowledging writes, which a restart would then lose. This file detects that.
import { randomUUID } from "node:crypto";
import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Redis } from "ioredis";
import { Refusal } from "../../refusal.ts";
import { coalesce } from "../../time/coalesce.ts";
import { orUnavailable } from "../redis/connection.ts";
import { causeIfDiskIsFull, MIN_FREE_BYTES } from "./disk.ts";

/** A write that reaches the append-only file, and leaves nothing in Redis. */
const PROBE = `#!lua flags=allow-oom
redis.call('SET', KEYS[1], ARGV[1])
redis.call('DEL', KEYS[1])`;

/** Several may be needed, because a rewrite can replace the file in the middle of a probe. */
const MAX_PROBES = 5;

const statOf = (path: string) => statSync(path, { throwIfNoEntry: false });

/** The incremental append-only files in the data folder. Redis should be writing to one of them. */
function appendedFiles(dataDir: string): string[] {
  const folder = join(dataDir, "appendonlydir");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => name.endsWith(".incr.aof"))
    .map((name) => join(folder, name));
}

/** Writes a random value to Redis, and returns the file in which it shows up, if any. */
async function probe(redis: Redis, dataDir: string) {
  const before = appendedFiles(dataDir).map((path) => ({
    path,
    stats: statOf(path),
  }));
  const value = randomUUID();
  await orUnavailable(redis.eval(PROBE, 1, "desk:probe", value));
  for (const { path, stats } of before) {
    if (!stats) continue;
    const end = createReadStream(path, { start: stats.size });
    const added = await text(end).catch(() => "");
    if (added.includes(value)) return { path, inode: stats.ino };
  }
  return undefined;
}

/** Two probes in a row must agree, because one write can also show up in a copy that is being made. */
async function findAppendedFile(redis: Redis, dataDir: string) {
  let earlier: number | undefined;
  for (let count = 0; count < MAX_PROBES; count++) {
    const found = await probe(redis, dataDir);
    if (found && found.inode === earlier) return found;
    earlier = found?.inode;
  }
  return undefined;
}

/** Checks that what the embedded Redis stores would still be there after a restart. */
export class EmbeddedFiles {
  readonly #redis: Redis;
  readonly #dataDir: string;
  #appended?: { path: string; inode: number };
  #areGone = false;

  constructor(redis: Redis, dataDir: string) {
    this.#redis = redis;
    this.#dataDir = dataDir;
  }

  /** False if it cannot tell. Once true, it stays so unless the very same files are moved back. */
  async areGone(): Promise<boolean> {
    await this.checkInPlace().catch(() => {});
    return this.#areGone;
  }

  /** Throws if the files are gone. It costs one `stat`, unless Redis has moved on to another file. */
  async checkInPlace(): Promise<void> {
    const known = this.#appended;
    if (known && statOf(known.path)?.ino === known.inode) {
      this.#areGone = false;
      return;
    }
    if (!this.#areGone) await this.#findAgain();
    if (!this.#areGone) return;
    throw new Refusal(
      "unavailable",
      `The data folder ${this.#dataDir} was deleted or replaced while the desk ran, so nothing can be stored. If it was moved, move it back. Otherwise restart the desk: as it stops, it saves the ledger there as rescued-TIME.rdb, which can be restored like a backup.`,
    );
  }

  checkRoom(): void {
    const cause = causeIfDiskIsFull(this.#dataDir, MIN_FREE_BYTES);
    if (cause) throw new Refusal("unavailable", cause);
  }

  readonly #findAgain = coalesce(async () => {
    // A probe is a write, and on a full disk a write makes Redis exit.
    this.checkRoom();
    const found = await findAppendedFile(this.#redis, this.#dataDir);
    this.#areGone = !found;
    this.#appended = found ?? this.#appended;
  });
}
