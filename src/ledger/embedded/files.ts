// Redis goes on appending to a file that has been deleted or replaced, and acknowledges each write.
import { randomUUID } from "node:crypto";
import { createReadStream, existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Redis } from "ioredis";
import { Refusal } from "../../refusal.ts";
import { coalesce } from "../../time/coalesce.ts";
import { orUnavailable } from "../redis/connection.ts";
import { causeIfDiskIsFull, LEAST_ROOM } from "./disk.ts";

/** It reaches the append-only file, and leaves nothing in Redis. */
const PROBE = `#!lua flags=allow-oom
redis.call('SET', KEYS[1], ARGV[1])
redis.call('DEL', KEYS[1])`;

/** A rewrite can replace the file in the middle of a probe. */
const PROBES = 5;

const statOf = (path: string) => statSync(path, { throwIfNoEntry: false });

/** The files under the data folder that a restart of Redis would read last. */
function appendedFiles(dataDir: string): string[] {
  const folder = join(dataDir, "appendonlydir");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => name.endsWith(".incr.aof"))
    .map((name) => join(folder, name));
}

/** The file under the data folder in which a write to this Redis shows, if there is one. */
async function probe(redis: Redis, dataDir: string) {
  const before = appendedFiles(dataDir).map((path) => ({
    path,
    stats: statOf(path),
  }));
  const mark = randomUUID();
  await orUnavailable(redis.eval(PROBE, 1, "desk:probe", mark));
  for (const { path, stats } of before) {
    if (!stats) continue;
    const end = createReadStream(path, { start: stats.size });
    const added = await text(end).catch(() => "");
    if (added.includes(mark)) return { path, inode: stats.ino };
  }
  return undefined;
}

/** It takes two probes that agree, since a copy that is being made can show one write too. */
async function findAppendedFile(redis: Redis, dataDir: string) {
  let earlier: number | undefined;
  for (let count = 0; count < PROBES; count++) {
    const found = await probe(redis, dataDir);
    if (found && found.inode === earlier) return found;
    earlier = found?.inode;
  }
  return undefined;
}

/** Says whether what the embedded Redis takes would be there after a restart. */
export class EmbeddedFiles {
  readonly #redis: Redis;
  readonly #dataDir: string;
  #appended?: { path: string; inode: number };
  #areGone = false;

  constructor(redis: Redis, dataDir: string) {
    this.#redis = redis;
    this.#dataDir = dataDir;
  }

  /** False if that cannot be told. Once true, it changes only if the same files are moved back. */
  async areGone(): Promise<boolean> {
    await this.checkInPlace().catch(() => {});
    return this.#areGone;
  }

  /** It costs one `stat`, unless Redis has moved on to another file. */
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
    const cause = causeIfDiskIsFull(this.#dataDir, LEAST_ROOM);
    if (cause) throw new Refusal("unavailable", cause);
  }

  readonly #findAgain = coalesce(async () => {
    // A probe is a write, which on a full disk would end Redis.
    this.checkRoom();
    const found = await findAppendedFile(this.#redis, this.#dataDir);
    this.#areGone = !found;
    this.#appended = found ?? this.#appended;
  });
}
