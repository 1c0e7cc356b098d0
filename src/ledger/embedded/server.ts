// Starts the embedded Redis's process, and makes sure that no two ever use the same data folder.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { lock } from "proper-lockfile";
import { prepareDataFolder } from "../../config/data-folder.ts";
import { isListening } from "../../config/listening.ts";
import { Refusal } from "../../refusal.ts";
import { shortHash } from "../../text/hash.ts";
import { SECOND } from "../../time/duration.ts";
import { isTooOld, tooOld } from "../redis/failure.ts";
import { causeIfDiskIsFull } from "./disk.ts";
import { serversIn } from "./processes.ts";

const MAX_SOCKET_PATH = 100;
const LOCK_STALE_MS = 5 * SECOND;
const STOP_TIMEOUT_MS = 10 * SECOND;

/** Where `npm start` puts a conda-forge build, seen from dist/src/ledger/embedded. */
const INSTALLED = fileURLToPath(
  new URL("../../../../.programs/bin", import.meta.url),
);

/** Finds the first Redis or Valkey that is new enough. An older one could not read the ledger's files. */
function findServerProgram(): { name: string; path: string } {
  const folders = [...(process.env.PATH?.split(delimiter) ?? []), INSTALLED];
  let refusal: Refusal | undefined;
  for (const name of ["redis-server", "valkey-server"]) {
    for (const folder of folders.filter(isAbsolute)) {
      const path = join(folder, name);
      if (!existsSync(path)) continue;
      const { stdout } = spawnSync(path, ["--version"], { encoding: "utf8" });
      const version = /\bv=(\S+)/.exec(stdout ?? "")?.[1] ?? "";
      if (!isTooOld(version)) return { name, path };
      const fix = "Install one (https://redis.io/downloads), or set REDIS_URL.";
      refusal ??= tooOld(path, version, fix);
    }
  }
  throw (
    refusal ??
    new Refusal(
      "unavailable",
      "Redis 7.0 or later is not installed. Run `sudo apt-get install redis-server` or `brew install redis`, or set REDIS_URL.",
    )
  );
}

/** The path of Redis's socket. It is in the data folder, unless that path would be too long for a socket. */
export function socketOf(dataDir: string): string {
  prepareDataFolder(dataDir);
  const socket = join(realpathSync(dataDir), "redis.sock");
  if (Buffer.byteLength(socket) <= MAX_SOCKET_PATH) return socket;
  const folder = `/tmp/desk-${shortHash(socket)}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = lstatSync(folder);
  if (uid === process.getuid?.() && (mode & 0o077) === 0) {
    return join(folder, "redis.sock");
  }
  throw new Refusal(
    "invalid",
    `${folder} is not private. Remove it, or set a shorter DESK_DATA.`,
  );
}

/** Stops any server whose socket was deleted, since it cannot make another. It has synced every write. */
async function stopUnreachable(dataDir: string): Promise<void> {
  const deadline = performance.now() + STOP_TIMEOUT_MS;
  const signalled = new Set<number>();
  for (;;) {
    const [pid] = serversIn(dataDir);
    if (pid === undefined) return;
    if (performance.now() > deadline) {
      throw new Refusal(
        "unavailable",
        `A Redis that has lost its socket is still running in ${dataDir}, and does not stop. End it with \`kill -9 ${pid}\`, which loses nothing.`,
      );
    }
    try {
      if (!signalled.has(pid)) process.kill(pid, "SIGTERM");
    } catch {
      // The process has just ended.
    }
    signalled.add(pid);
    await sleep(20);
  }
}

/** A rewrite that was killed leaves a copy of Redis's data, including the unmasked arguments of queued jobs. */
function removeUnfinishedRewrites(dataDir: string): void {
  for (const name of readdirSync(dataDir)) {
    if (name.startsWith("temp-rewriteaof-")) rmSync(join(dataDir, name));
  }
}

/** With `appendonly` on, Redis ignores a restored dump.rdb and starts empty. It does load one under this name. */
function adoptSnapshot(dataDir: string): void {
  const has = (name: string) => existsSync(join(dataDir, name));
  if (has("dump.rdb") && !has("appendonlydir") && !has("appendonly.aof"))
    renameSync(join(dataDir, "dump.rdb"), join(dataDir, "appendonly.aof"));
}

function flagsFor(dataDir: string, socket: string): string[] {
  const settings = {
    port: "0",
    unixsocket: socket,
    unixsocketperm: "700",
    dir: dataDir,
    logfile: "redis.log",
    pidfile: "redis.pid",
    appendonly: "yes",
    appendfsync: "always",
    "maxmemory-policy": "noeviction",
    save: "",
    // This lets `rescue` in open.ts change `dir` after the data folder has been deleted.
    "enable-protected-configs": "local",
  };
  return Object.entries(settings).flatMap(([key, value]) => [
    `--${key}`,
    value,
  ]);
}

async function launch(dataDir: string, socket: string): Promise<void> {
  const { name, path } = findServerProgram();
  await stopUnreachable(dataDir);
  removeUnfinishedRewrites(dataDir);
  adoptSnapshot(dataDir);
  // With "-", Redis touches no file until its stdin ends, which leaves time for the check below.
  const child = spawn(path, ["-", ...flagsFor(dataDir, socket)], {
    argv0: name,
    cwd: dataDir,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    env: { PATH: process.env.PATH },
  });
  child.unref();
  await once(child, "spawn");
  // The lock is not enough, because two processes can both take over a stale one.
  if (serversIn(dataDir).length > 1) child.kill("SIGKILL");
  child.stdin.on("error", () => {}).end();
  while (!(await isListening({ path: socket }))) {
    if (child.exitCode !== null || child.signalCode !== null) {
      throw new Refusal(
        "unavailable",
        `The embedded Redis did not start. The cause is at the end of ${join(dataDir, "redis.log")}.`,
      );
    }
    await sleep(10);
  }
}

/** Runs `work` under the lock for starting or stopping a data folder's Redis. */
export async function exclusively(dataDir: string, work: () => Promise<void>) {
  const lockfilePath = join(dataDir, "redis.lock");
  const lockedAt = statSync(lockfilePath, { throwIfNoEntry: false })?.mtimeMs;
  // A lock from before the clock was set back would take too long to become stale.
  if (lockedAt && lockedAt > Date.now() + LOCK_STALE_MS)
    rmSync(lockfilePath, { recursive: true, force: true });
  const release = await lock(dataDir, {
    lockfilePath,
    stale: LOCK_STALE_MS,
    retries: { retries: 400, factor: 1, minTimeout: 50 },
    onCompromised: () => {},
  });
  try {
    await work();
  } finally {
    await release().catch(() => {});
  }
}

/** Starts the folder's Redis unless it can be reached. */
export async function ensureRunning(dataDir: string): Promise<void> {
  const socket = socketOf(dataDir);
  if (await isListening({ path: socket })) return;
  // On a full disk, taking the lock would be retried for a long time before it failed.
  const cause = causeIfDiskIsFull(dataDir, 1);
  if (cause) throw new Refusal("unavailable", cause);
  await exclusively(dataDir, async () => {
    if (!(await isListening({ path: socket }))) await launch(dataDir, socket);
  }).catch((error) => {
    const cause = causeIfDiskIsFull(dataDir);
    throw cause ? new Refusal("unavailable", cause, { cause: error }) : error;
  });
}
