// Finds and stops this user's `desk start` processes. Each writes a record of itself, outside its
// data folder so that it can still be stopped when that folder is gone.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { writePrivately } from "../../src/config/private-file.ts";
import { userFolder } from "../../src/config/user-folder.ts";
import { objectIn } from "../../src/input/json.ts";
import { realPath } from "../../src/input/paths.ts";
import { textOrEmpty } from "../../src/input/text-file.ts";
import { Refusal } from "../../src/refusal.ts";
import { SECOND } from "../../src/time/duration.ts";

export interface ProcessId {
  pid: number;
  /** Distinguishes the process from a later one with the same pid. */
  startTime?: string;
}

export interface DeskProcess extends ProcessId {
  dataDir: string;
  url: string;
  host: string;
  /** Absent without the `api` role. */
  port?: number;
  /** Absent if a person started it. */
  startedBy?: "hook" | "service";
  isStopping?: boolean;
}

const EXIT_TIMEOUT_MS = 15 * SECOND;
const POLL_MS = 50;

/** Polls until the condition is true, and says whether that happened in time. */
export async function waitUntil(
  condition: () => boolean | Promise<boolean>,
  timeoutMs: number,
): Promise<boolean> {
  const deadline = Date.now() + timeoutMs;
  while (!(await condition())) {
    if (Date.now() >= deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}

/** Undefined for a process that has ended, even if it is still a zombie. */
export function startTimeOf(pid: number): string | undefined {
  if (!existsSync("/proc/self/stat")) {
    const { stdout } = spawnSync(
      "/bin/ps",
      ["-o", "stat=", "-o", "lstart=", "-p", String(pid)],
      { env: { TZ: "UTC" }, encoding: "utf8" },
    );
    return /^\s*[^Z\s]\S*\s+(.*\S)/.exec(stdout ?? "")?.[1];
  }
  // After the program's name, the first field is the state and the twentieth is the start time.
  const fields = textOrEmpty(`/proc/${pid}/stat`)
    .replace(/^.*\) /s, "")
    .split(" ");
  if (!fields[19] || fields[0] === "Z") return undefined;
  return `${textOrEmpty("/proc/sys/kernel/random/boot_id").trim()} ${fields[19]}`;
}

export function isAlive({ pid, startTime }: ProcessId): boolean {
  return startTime !== undefined && startTimeOf(pid) === startTime;
}

const recordsFolder = (env = process.env) =>
  join(userFolder("state", env), "processes");
const recordFile = ({ pid }: ProcessId) => join(recordsFolder(), `${pid}.json`);

export function saveRecord(record: DeskProcess): void {
  writePrivately(recordFile(record), JSON.stringify(record));
}

export function removeRecord(record: ProcessId): void {
  rmSync(recordFile(record), { force: true });
}

/** Includes processes that were killed, and so could not remove their record. */
export function recordedProcesses(env = process.env): DeskProcess[] {
  const folder = recordsFolder(env);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(".json"))
    .map(
      (name) =>
        objectIn(textOrEmpty(join(folder, name))) as unknown as DeskProcess,
    )
    .filter(Boolean);
}

/** The live processes of one desk. The records of its dead ones are removed. */
export function processesOf({ dataDir }: { dataDir: string }): DeskProcess[] {
  const all = recordedProcesses().filter(
    (one) => realPath(one.dataDir) === realPath(dataDir),
  );
  const alive = all.filter(isAlive);
  for (const one of all) if (!alive.includes(one)) removeRecord(one);
  return alive;
}

export function describeProcess({ pid, url, startedBy }: DeskProcess): string {
  const starter = startedBy
    ? { hook: "a coding agent's hook", service: "its service" }[startedBy]
    : "`desk start`";
  return `at ${url} (process ${pid}, started by ${starter})`;
}

/** Resolves once the process has gone. Even SIGKILL loses nothing that the desk has acknowledged. */
export async function endProcess(target: DeskProcess): Promise<void> {
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    try {
      if (isAlive(target)) process.kill(target.pid, signal);
    } catch {
      // The process has just ended, or belongs to someone else. The wait below shows which.
    }
    if (await waitUntil(() => !isAlive(target), EXIT_TIMEOUT_MS))
      return removeRecord(target);
  }
  throw new Refusal(
    "unavailable",
    `The desk ${describeProcess(target)} does not stop. Check that it is yours to stop, and that its disk answers.`,
  );
}
