// The `desk start` processes of this user. Each leaves a record, outside its data folder so that
// it can still be stopped when that folder is gone.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { userFolder } from "../../src/config/user-folder.ts";
import { objectIn } from "../../src/input/json.ts";
import { Refusal } from "../../src/refusal.ts";
import { SECOND } from "../../src/time/duration.ts";
import { writePrivately } from "./private-file.ts";
import { realIfThere } from "./trusted-path.ts";
import { waitUntil } from "./wait-until.ts";

export interface ProcessId {
  pid: number;
  /** Tells the process from a later one that was given its pid. */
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

/** Empty if the file has gone, as it may at any moment. */
function read(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** Nothing for a process that has ended, even if its parent has not collected it. */
export function startTimeOf(pid: number): string | undefined {
  if (!existsSync("/proc/self/stat")) {
    const { stdout } = spawnSync(
      "/bin/ps",
      ["-o", "stat=", "-o", "lstart=", "-p", String(pid)],
      { env: { TZ: "UTC" }, encoding: "utf8" },
    );
    return /^\s*[^Z\s]\S*\s+(.*\S)/.exec(stdout ?? "")?.[1];
  }
  // The fields that follow the program's name: the state is the first, and the start the twentieth.
  const fields = read(`/proc/${pid}/stat`)
    .replace(/^.*\) /s, "")
    .split(" ");
  if (!fields[19] || fields[0] === "Z") return undefined;
  return `${read("/proc/sys/kernel/random/boot_id").trim()} ${fields[19]}`;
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

/** Those that were killed are among them. */
export function recordedProcesses(env = process.env): DeskProcess[] {
  const folder = recordsFolder(env);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(".json"))
    .map((name) => objectIn(read(join(folder, name))) as unknown as DeskProcess)
    .filter(Boolean);
}

/** The live processes of one desk. It forgets the others. */
export function processesOf({ dataDir }: { dataDir: string }): DeskProcess[] {
  const all = recordedProcesses().filter(
    (one) => realIfThere(one.dataDir) === realIfThere(dataDir),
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

/** Returns once it has gone. A kill loses nothing that the desk acknowledged. */
export async function endProcess(target: DeskProcess): Promise<void> {
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    try {
      if (isAlive(target)) process.kill(target.pid, signal);
    } catch {
      // It has just ended, or is not ours to signal. The wait tells which.
    }
    if (await waitUntil(() => !isAlive(target), EXIT_TIMEOUT_MS))
      return removeRecord(target);
  }
  throw new Refusal(
    "unavailable",
    `The desk ${describeProcess(target)} does not stop. Check that it is yours to stop, and that its disk answers.`,
  );
}
