// Finds out which of the processes that a command would stop were started by the session's own commands.
// A process inherits its variables, so they still show where it came from after its parent has gone.
// They are read from /proc, so on other systems no process counts as the session's.
import type { Workspace } from "../../../src/calls/call.ts";
import { userFolder } from "../../../src/config/user-folder.ts";
import { entryAt } from "../../../src/input/paths.ts";
import { attempt } from "../checkpoints/files.ts";
import { SESSION_MARKER } from "../sandbox/confine.ts";
import { entriesIn, textOfFile } from "../sandbox/paths.ts";
import type { SessionReader } from "./session.ts";

const { readlinkSync } = process.getBuiltinModule("node:fs");
const { basename, join } = process.getBuiltinModule("node:path");

const MAX_PROCESSES = 100;
/** Patterns that mean the same to pkill and to JavaScript, and cannot take long. */
const PLAIN_PATTERN = /^[\w ./:=@,|^$-]+(?:\.\*[\w ./:=@,|^$-]+){0,2}$/;

function variablesOf(pid: number): NodeJS.ProcessEnv {
  const entries = textOfFile(`/proc/${pid}/environ`).split("\0");
  return Object.fromEntries(entries.map((one) => one.split(/=(.*)/s, 2)));
}

/** The process, its parent, and so on. */
function lineageOf(pid: number): number[] {
  const [, parent] =
    /^PPid:\s*([1-9]\d*)/m.exec(textOfFile(`/proc/${pid}/status`)) ?? [];
  return parent ? [pid, ...lineageOf(Number(parent))] : [pid];
}

/** Each running desk keeps a record under its process id. */
const isDesk = (pid: number) =>
  entryAt(join(userFolder("state"), "processes", `${pid}.json`)) !== undefined;

const allProcesses = () =>
  entriesIn("/proc")
    .map(({ name }) => Number(name))
    .filter(Number.isInteger);

/** Like `lsof -i :PORT`, this finds the port's clients as well as its server. */
function processesOnPort(port: number): number[] {
  const end = `:${port.toString(16).toUpperCase().padStart(4, "0")}`;
  const sockets = ["tcp", "tcp6", "udp", "udp6"]
    .flatMap((table) => textOfFile(`/proc/net/${table}`).split("\n"))
    .map((row) => row.trim().split(/\s+/))
    .filter((cells) => cells.slice(1, 3).some((one) => one.endsWith(end)))
    .map((cells) => `socket:[${cells[9]}]`);
  if (sockets.length === 0) return [];
  return allProcesses().filter((pid) =>
    entriesIn(`/proc/${pid}/fd`).some(({ name }) =>
      sockets.includes(
        `${attempt(() => readlinkSync(`/proc/${pid}/fd/${name}`))}`,
      ),
    ),
  );
}

/** It may find more than the real search would, but never fewer. */
function processesFoundBy(search: string): number[] {
  const [kind, wanted = ""] = search.split(/ (.*)/s);
  if (kind === "port") return processesOnPort(Number(wanted));
  if (!PLAIN_PATTERN.test(wanted)) return [];
  const pattern = new RegExp(wanted, "i");
  return allProcesses().filter((pid) => {
    const words = textOfFile(`/proc/${pid}/cmdline`).split("\0");
    const name = textOfFile(`/proc/${pid}/comm`).trim();
    // The kernel keeps only the start of a long name.
    const texts =
      kind === "line" ? [words.join(" ").trim()] : [basename(words[0] ?? "")];
    return [name, ...texts].some((text) => pattern.test(text));
  });
}

/** `searches` are those of the command's plan. */
export function ownProcessesIn(
  { command, searches = [] }: { command: string; searches?: string[] },
  session: string | undefined,
  { isFromCommand }: SessionReader,
): Pick<Workspace, "processes" | "process_searches"> {
  if (!session || (!command.includes("kill") && searches.length === 0))
    return {};
  const hookAndAgent = lineageOf(process.pid);
  function isOwn(pid: number) {
    const env = variablesOf(pid);
    const isStarted =
      env[SESSION_MARKER] === session || isFromCommand?.(env, `${session}`);
    return (
      isStarted && !hookAndAgent.includes(pid) && !lineageOf(pid).some(isDesk)
    );
  }
  const named = new Set(command.match(/\b[1-9]\d{0,6}\b/g)?.map(Number));
  return {
    processes: [...named].slice(0, MAX_PROCESSES).filter(isOwn),
    process_searches: searches.slice(0, MAX_PROCESSES).filter((search) => {
      const found = processesFoundBy(search);
      return found.length > 0 && found.every(isOwn);
    }),
  };
}
