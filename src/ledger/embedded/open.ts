// The private Redis that runs when REDIS_URL is not set. It is a daemon shared by every `desk`
// process with the same data folder, so it outlives a kill -9; the last to leave stops it.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Redis } from "ioredis";
import { prepareDataFolder } from "../../config/data-folder.ts";
import { coalesce } from "../../time/coalesce.ts";
import { SECOND } from "../../time/duration.ts";
import {
  CLIENT_NAME,
  connect,
  explainSilenceWith,
} from "../redis/connection.ts";
import { causeIfDiskIsFull } from "./disk.ts";
import { EmbeddedFiles } from "./files.ts";
import { ensureRunning, exclusively, socketOf } from "./server.ts";

export { socketOf };

const RESCUED = "rescued-";

/** The snapshots that were saved from servers whose files were gone. */
export const rescuedIn = (dataDir: string) =>
  (existsSync(dataDir) ? readdirSync(dataDir) : [])
    .filter((name) => name.startsWith(RESCUED))
    .map((name) => join(dataDir, name));

export interface Embedded {
  redis: Redis;
  /** Its socket. */
  address: string;
  files: EmbeddedFiles;
  /** Hangs up, and stops Redis unless another `desk` process is using it. */
  leave(): Promise<void>;
}

/** Saves what a server without files holds in memory, unless they were only moved with their folder. */
async function rescue(redis: Redis, dataDir: string): Promise<void> {
  const folder = Object.values(await redis.config("GET", "dir")).at(-1);
  const here = existsSync(dataDir) && realpathSync(dataDir);
  if (folder && folder !== here && existsSync(folder)) return;
  prepareDataFolder(dataDir);
  const name = `${RESCUED}${Math.floor(Date.now() / SECOND)}.rdb`;
  await redis.call("CONFIG", "SET", "dir", dataDir, "dbfilename", name);
  await redis.save();
}

/** SHUTDOWN has no reply: the connection closes. */
const shutDown = (redis: Redis) => redis.shutdown().catch(() => {});

/** A server that an earlier release started refuses the rescue, and has to go all the same. */
async function retire(redis: Redis, dataDir: string): Promise<void> {
  await rescue(redis, dataDir).catch(() => {});
  await shutDown(redis);
}

async function isLastClient(redis: Redis): Promise<boolean> {
  const clients = String(await redis.client("LIST"));
  const names = clients.match(/(?<= name=)desk-\d+/g) ?? [];
  return names.every((name) => name === CLIENT_NAME);
}

async function stopIfLast(redis: Redis, dataDir: string, files: EmbeddedFiles) {
  if (await files.areGone()) {
    if (await isLastClient(redis)) await retire(redis, dataDir);
    return;
  }
  // With no room for the lock, Redis is left for the next command.
  if (causeIfDiskIsFull(dataDir, 1)) return;
  await exclusively(dataDir, async () => {
    if (await isLastClient(redis)) await shutDown(redis);
  });
}

async function reach(dataDir: string) {
  const attempt = async () => {
    await ensureRunning(dataDir);
    return connect(socketOf(dataDir));
  };
  // Another process may have been stopping or starting Redis just as we found it.
  const redis = await attempt().catch(attempt);
  return { redis, files: new EmbeddedFiles(redis, dataDir) };
}

/** A socket can outlast the files, and lead to a server that keeps nothing. */
async function reachOneWithFiles(dataDir: string) {
  const found = await reach(dataDir);
  if (!(await found.files.areGone())) return found;
  await retire(found.redis, dataDir);
  found.redis.disconnect();
  return reach(dataDir);
}

/** Connects, and from then on starts Redis again whenever it has ended or lost its socket. */
export async function openEmbedded(
  dataDir: string,
  onRestartFailed: (error: unknown) => void = () => {},
): Promise<Embedded> {
  const socket = socketOf(dataDir);
  explainSilenceWith(() => causeIfDiskIsFull(dataDir));
  const { redis, files } = await reachOneWithFiles(dataDir);

  let isLeaving = false;
  const keepRunning = coalesce(async () => {
    // A restart would end the only copy of the ledger, and begin an empty one.
    if ((await files.areGone()) || isLeaving) return;
    await ensureRunning(dataDir).catch(onRestartFailed);
  });
  redis.on("close", keepRunning);
  const timer = setInterval(() => {
    void (existsSync(socket) ? files.areGone() : keepRunning());
  }, SECOND).unref();

  const leave = async () => {
    isLeaving = true;
    clearInterval(timer);
    await stopIfLast(redis, dataDir, files).catch(() => {});
    redis.disconnect();
  };
  return { redis, address: socket, files, leave };
}
