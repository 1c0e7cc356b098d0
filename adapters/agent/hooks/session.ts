// What only an agent's own code knows about its sessions. Each agent's folder has a session.ts.

export interface SessionReader {
  /** Where the agent keeps its settings, plans and memory. */
  folder(): string;
  /** Whether a process's variables show that a command of this session started it, and not a hook or an MCP server. */
  isFromCommand?(env: NodeJS.ProcessEnv, session: string): boolean;
}

/** The folder that a variable names, or else the home folder's `fallback`. */
export function folderIn(variable: string, fallback: string): string {
  const { resolve } = process.getBuiltinModule("node:path");
  const { homedir } = process.getBuiltinModule("node:os");
  return resolve(process.env[variable] || resolve(homedir(), fallback));
}
