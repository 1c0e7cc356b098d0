// What only an agent's own code knows about its sessions. Each agent's folder has a session.ts.
import type { HookEvent } from "./coding-agent.ts";

export interface SessionReader {
  /** Where the agent keeps its settings, plans and memory. */
  folder(): string;
  /** Matches that folder at the start of a path in it, such as a transcript's, on any machine. */
  folderInPath?: RegExp;
  /** The tools whose commands the hook runs in the sandbox. */
  shells: string[];
  /** Whether a process's variables show that a command of this session started it, and not a hook or an MCP server. */
  isFromCommand?(env: NodeJS.ProcessEnv, session: string): boolean;
  /** The content of a transcript's entry, if it is a message from the user. */
  requestIn?(entry: HookEvent): unknown;
  /** Loaded on demand, to keep its libraries out of the hook's bundle. */
  transcripts?(): Promise<TranscriptReader>;
}

export interface PastCall {
  /** What the agent would have sent to its hook before the tool ran. */
  event: HookEvent;
  session: string;
  at?: number;
  /** The session's folder at the time, and the branch that it had. */
  cwd?: string;
  branch?: string;
}

export interface TranscriptReader {
  /** Takes a transcript's entries in order. Undefined for one in another agent's format. */
  callsIn(entry: HookEvent, file: string): PastCall[] | undefined;
  /** For an agent that keeps its sessions in a database: the names of such files, and the entries in one. */
  database?: { name: RegExp; entriesIn(file: string): HookEvent[] };
}

/** The folder that a variable names, or else the home folder's `fallback`. */
export function folderIn(variable: string, fallback: string): string {
  const { resolve } = process.getBuiltinModule("node:path");
  const { homedir } = process.getBuiltinModule("node:os");
  return resolve(process.env[variable] || resolve(homedir(), fallback));
}
