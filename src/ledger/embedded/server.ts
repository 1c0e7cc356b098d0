// Starts and stops the embedded Redis's process, so that no two ever work on one data folder.
import { spawn } from "node:child_process";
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
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { prepareDataFolder } from "../../config/data-folder.ts";
import { isListening } from "../../config/listening.ts";
import { Refusal } from "../../refusal.ts";
import { shortHash } from "../../text/hash.ts";
import { SECOND } from "../../time/duration.ts";
import { causeIfDiskIsFull } from "./disk.ts";
import { serversIn } from "./processes.ts";
import { findServerProgram } from "./program.ts";

const MAX_SOCKET_PATH = 100;
const LOCK_STALE_AFTER = 5 * SECOND;
const STOP_WITHIN = 10 * SECOND;

/** In the data folder, unless that path is too long for a socket. */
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

/** A server that has lost its socket cannot make another. It has synced every write, so a stop loses nothing. */
async function stopUnreachable(dataDir: string): Promise<void> {
  const giveUpAt = performance.now() + STOP_WITHIN;
  const signalled = new Set<number>();
  for (;;) {
    const [pid] = serversIn(dataDir);
    if (pid === undefined) return;
    if (performance.now() > giveUpAt) {
      throw new Refusal(
        "unavailable",
        `A Redis with no socket still works in ${dataDir}, and does not stop. End it with \`kill -9 ${pid}\`, which loses nothing.`,
      );
    }
    try {
      if (!signalled.has(pid)) process.kill(pid, "SIGTERM");
    } catch {
      // It has just ended.
    }
    signalled.add(pid);
    await sleep(20);
  }
}

/** A rewrite that was killed leaves a copy of all that Redis held, with the arguments of queued jobs. */
function removeUnfinishedRewrites(dataDir: string): void {
  for (const name of readdirSync(dataDir)) {
    if (name.startsWith("temp-rewriteaof-")) rmSync(join(dataDir, name));
  }
}

/** With an append-only file turned on, Redis would pass over a snapshot that is all there is, and start empty. */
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
    // So that the ledger can be saved in another folder once its own is deleted.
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
  // With "-", Redis waits for the end of its input before it touches a file.
  const child = spawn(path, ["-", ...flagsFor(dataDir, socket)], {
    argv0: name,
    cwd: dataDir,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    env: { PATH: process.env.PATH },
  });
  child.unref();
  await once(child, "spawn");
  // Two processes can both take over a stale lock.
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

/** One process at a time starts or stops a folder's Redis. */
export async function exclusively(dataDir: string, work: () => Promise<void>) {
  const lockfilePath = join(dataDir, "redis.lock");
  const lockedAt = statSync(lockfilePath, { throwIfNoEntry: false })?.mtimeMs;
  // One from before the clock was set back would not grow stale.
  if (lockedAt && lockedAt > Date.now() + LOCK_STALE_AFTER)
    rmSync(lockfilePath, { recursive: true, force: true });
  const release = await lock(dataDir, {
    lockfilePath,
    stale: LOCK_STALE_AFTER,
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
  // The lock needs room too, and would be tried for a long time.
  const cause = causeIfDiskIsFull(dataDir, 1);
  if (cause) throw new Refusal("unavailable", cause);
  await exclusively(dataDir, async () => {
    if (!(await isListening({ path: socket }))) await launch(dataDir, socket);
  }).catch((error) => {
    const cause = causeIfDiskIsFull(dataDir);
    throw cause ? new Refusal("unavailable", cause, { cause: error }) : error;
  });
}
