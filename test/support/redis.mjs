import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findProgram } from "../../scripts/programs.mjs";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Resolves with the match once a child has printed it, and rejects if the child ends first. */
export function printed(child, pattern) {
  let output = "";
  return new Promise((resolve, reject) => {
    const read = (chunk) => {
      output += chunk;
      const match = pattern.exec(output);
      if (!match) return;
      child.stdout.off("data", read);
      child.stderr.off("data", read);
      resolve(match);
    };
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    child.once("close", (code) => reject(new Error(`Exit ${code}: ${output}`)));
  });
}

/** Signals a child and resolves with its exit code. */
export async function end(child, signal) {
  if (child.exitCode === null && child.signalCode === null) {
    child.kill(signal);
    await once(child, "exit");
  }
  return child.exitCode;
}

/**
 * A real Redis on loopback. With `durable` it syncs every write, and so survives `kill`.
 * With `socket` it listens on a path, which no other program can take while it is down.
 * `more` are further flags for the server.
 */
export async function startRedis({
  durable = false,
  socket = false,
  more = [],
} = {}) {
  const dir = mkdtempSync(join(tmpdir(), "desk-redis-"));
  const port = socket ? 0 : await freePort();
  const path = join(dir, "redis.sock");
  const flags = [
    "--port",
    port,
    "--bind",
    "127.0.0.1",
    "--dir",
    dir,
    "--save",
    "",
  ];
  if (durable) flags.push("--appendonly", "yes", "--appendfsync", "always");
  if (socket) flags.push("--unixsocket", path);
  flags.push(...more);
  const redis = {
    url: socket ? path : `redis://127.0.0.1:${port}`,
    port,
    dir,
    async start() {
      redis.child = spawn(findProgram("redis"), flags.map(String));
      await printed(redis.child, /ready to accept/i);
    },
    kill: () => end(redis.child, "SIGKILL"),
    async close() {
      await redis.kill();
      rmSync(dir, { recursive: true, force: true });
    },
  };
  await redis.start();
  return redis;
}
