// The embedded Redis, which is used when REDIS_URL is not set. It is a daemon shared by every `desk`
// process with the same data folder, so it survives a kill -9 of any of them. The last to exit stops it.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Redis } from "ioredis";
import { prepareDataFolder } from "../../config/data-folder.ts";
import { coalesce } from "../../time/coalesce.ts";
import { SECOND } from "../../time/duration.ts";
import { runPeriodically } from "../../time/periodic.ts";
import {
  CLIENT_NAME,
  connect,
  explainSilenceWith,
} from "../redis/connection.ts";
import { causeIfDiskIsFull } from "./disk.ts";
import { EmbeddedFiles } from "./files.ts";
import { ensureRunning, exclusively, socketOf } from "./server.ts";

const RESCUED = "rescued-";

/** The snapshots that were saved from servers whose files were gone. */
export const rescuedIn = (dataDir: string) =>
  (existsSync(dataDir) ? readdirSync(dataDir) : [])
    .filter((name) => name.startsWith(RESCUED))
    .map((name) => join(dataDir, name));

/** Saves a snapshot of a server whose files were deleted. If the whole folder was only moved, there is no need. */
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

/** Stops a server whose files are gone, even if its data cannot be rescued. */
async function rescueAndStop(redis: Redis, dataDir: string): Promise<void> {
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
    if (await isLastClient(redis)) await rescueAndStop(redis, dataDir);
    return;
  }
  // If the disk has no room for the lock, leave Redis for the next command to stop.
  if (causeIfDiskIsFull(dataDir, 1)) return;
  await exclusively(dataDir, async () => {
    if (await isLastClient(redis)) await shutDown(redis);
  });
}

async function startAndConnect(dataDir: string) {
  const attempt = async () => {
    await ensureRunning(dataDir);
    return connect(socketOf(dataDir));
  };
  // Another process may have been stopping or starting Redis just as we found it.
  const redis = await attempt().catch(attempt);
  return { redis, files: new EmbeddedFiles(redis, dataDir) };
}

/** If the socket leads to a server whose files are gone, that server is replaced. */
async function connectToServerWithFiles(dataDir: string) {
  const found = await startAndConnect(dataDir);
  if (!(await found.files.areGone())) return found;
  await rescueAndStop(found.redis, dataDir);
  found.redis.disconnect();
  return startAndConnect(dataDir);
}

/** Connects, and from then on starts Redis again whenever it has ended or lost its socket. */
export async function openEmbedded(
  dataDir: string,
  onRestartFailed: (error: unknown) => void = () => {},
) {
  const socket = socketOf(dataDir);
  explainSilenceWith(() => causeIfDiskIsFull(dataDir));
  const { redis, files } = await connectToServerWithFiles(dataDir);

  let isLeaving = false;
  const keepRunning = coalesce(async () => {
    // With its files gone, Redis's memory is the only copy of the ledger, and a restart would lose it.
    if ((await files.areGone()) || isLeaving) return;
    await ensureRunning(dataDir).catch(onRestartFailed);
  });
  redis.on("close", keepRunning);
  const check = () => (existsSync(socket) ? files.areGone() : keepRunning());
  const monitor = runPeriodically(SECOND, check, onRestartFailed);

  /** Disconnects, and stops Redis unless another `desk` process is using it. */
  const leave = async () => {
    isLeaving = true;
    void monitor.stop();
    await stopIfLast(redis, dataDir, files).catch(() => {});
    redis.disconnect();
  };
  return { redis, address: socket, files, leave };
}
