// Finds a data folder's Redis among the running processes. Its socket and pid file cannot be relied
// on: they can be deleted, and after a reboot the pid belongs to some other process.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";

/** Matches the command line both before and after Redis sets its process title. */
const EMBEDDED = /^\S*(redis|valkey)-server\b.*unixsocket.*redis\.sock/s;

function findInProc(dataDir: string): number[] {
  const folder = statSync(dataDir);
  const isServerThere = (pid: string) => {
    try {
      const { dev, ino } = statSync(`/proc/${pid}/cwd`);
      if (dev !== folder.dev || ino !== folder.ino) return false;
      return EMBEDDED.test(readFileSync(`/proc/${pid}/cmdline`, "utf8"));
    } catch {
      // The process has ended, or belongs to another user.
      return false;
    }
  };
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && isServerThere(name))
    .map(Number);
}

function outputOf(program: string, ...args: string[]): string {
  const env = { PATH: "/usr/sbin:/usr/bin:/bin" };
  return spawnSync(program, args, { env, encoding: "utf8" }).stdout ?? "";
}

function findWithLsof(dataDir: string): number[] {
  const named = ["-c", "redis-server", "-c", "valkey-server"];
  const pids = outputOf("lsof", "-t", "-a", ...named, "-d", "cwd", dataDir);
  return (pids.match(/\d+/g) ?? [])
    .filter((pid) =>
      EMBEDDED.test(outputOf("ps", "-ww", "-o", "command=", "-p", pid)),
    )
    .map(Number);
}

/** The ids of the embedded servers whose working folder is `dataDir`. */
export function serversIn(dataDir: string, platform = process.platform) {
  return platform === "linux" ? findInProc(dataDir) : findWithLsof(dataDir);
}
