// The private Redis that runs when REDIS_URL is not set. It is a daemon shared by every `desk`
// process with the same data folder, so it outlives a kill -9; the last to leave stops it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { lstatSync, mkdirSync, realpathSync } from "node:fs";
import { createConnection } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Redis } from "ioredis";
import { lock } from "proper-lockfile";
import { prepareDataFolder } from "../config/data-folder.ts";
import { Refusal } from "../refusal.ts";
import { shortHash } from "../text/hash.ts";
import { CLIENT_NAME } from "./connection.ts";

const MAX_SOCKET_PATH = 100;

/** Where `npm start` puts a conda-forge build, seen from dist/src/ledger. */
const INSTALLED = fileURLToPath(
  new URL("../../../.programs/bin", import.meta.url),
);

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

async function isListening(socket: string): Promise<boolean> {
  const connection = createConnection(socket);
  const listening = await once(connection, "connect").then(
    () => true,
    () => false,
  );
  connection.destroy();
  return listening;
}

async function launch(dataDir: string, socket: string) {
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
  };
  const flags = Object.entries(settings).flatMap(([key, value]) => [
    `--${key}`,
    value,
  ]);
  const env = { PATH: [process.env.PATH, INSTALLED].join(delimiter) };
  for (const program of ["redis-server", "valkey-server"]) {
    const child = spawn(program, flags, {
      detached: true,
      stdio: "ignore",
      env,
    });
    child.unref();
    const started = await once(child, "spawn").catch(() => undefined);
    if (started) return child;
  }
  throw new Refusal(
    "unavailable",
    "redis-server is not installed. Run `sudo apt-get install redis-server` or `brew install redis`, or set REDIS_URL.",
  );
}

/** The lock keeps two servers from ever writing one data folder. */
async function exclusively(dataDir: string, work: () => Promise<void>) {
  const release = await lock(dataDir, {
    lockfilePath: join(dataDir, "redis.lock"),
    stale: 5000,
    retries: { retries: 300, factor: 1, minTimeout: 50 },
    onCompromised: () => {},
  });
  try {
    await work();
  } finally {
    await release().catch(() => {});
  }
}

/** Starts the folder's Redis unless it is running. */
export async function ensureEmbedded(dataDir: string): Promise<void> {
  const socket = socketOf(dataDir);
  if (await isListening(socket)) return;
  await exclusively(dataDir, async () => {
    if (await isListening(socket)) return;
    const child = await launch(dataDir, socket);
    while (!(await isListening(socket))) {
      if (child.exitCode !== null || child.signalCode !== null) {
        const log = join(dataDir, "redis.log");
        throw new Refusal(
          "unavailable",
          `The embedded Redis did not start. The cause is at the end of ${log}.`,
        );
      }
      await sleep(10);
    }
  });
}

/** Stops it unless another `desk` process is using it. */
export async function leaveEmbedded(
  dataDir: string,
  redis: Redis,
): Promise<void> {
  await exclusively(dataDir, async () => {
    const clients = String(await redis.client("LIST"));
    const names = clients.match(/(?<= name=)desk-\d+/g) ?? [];
    const isLast = names.every((name) => name === CLIENT_NAME);
    // SHUTDOWN has no reply: the connection closes.
    if (isLast) await redis.shutdown().catch(() => {});
    redis.disconnect();
  });
}
