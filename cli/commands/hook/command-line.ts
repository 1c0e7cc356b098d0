// The command that an agent runs as its hook, and the two files that it names.
import { rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Connection } from "../../../adapters/agent/client/connection.ts";
import { HOOK_WAIT } from "../../../adapters/agent/client/wait.ts";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import { saveCredentials } from "../../../adapters/agent/hooks/credentials.ts";
import { shellLine } from "../../../adapters/agent/shell-words.ts";
import {
  launcherFile,
  removeLauncher,
  writeLauncher,
} from "../../background/launcher.ts";

interface HookFlags {
  wait?: string;
  unattended?: boolean;
  tokenStdin?: boolean;
}

/** Each hook has its own, so that installing from another copy of the package changes no other. */
function launcherOf(credentials: string): string {
  const agent = basename(dirname(credentials));
  return launcherFile(`${agent}-${basename(credentials, ".json")}`);
}

/** Codex trusts a hook by the hash of this line, so it names neither Node.js nor the package. */
export function hookCommand(
  agent: CodingAgent,
  credentials: string,
  { wait = HOOK_WAIT, unattended }: HookFlags,
): string {
  return shellLine([
    ...["/bin/sh", launcherOf(credentials), "hook", agent.name],
    ...["--credentials", credentials, "--wait", wait],
    ...(unattended ? ["--unattended"] : []),
  ]);
}

export function saveHookFiles(
  credentials: string,
  connection: Connection,
  _flags: HookFlags,
): void {
  saveCredentials(credentials, connection);
  writeLauncher(launcherOf(credentials));
}

export function removeHookFiles(credentials: string): void {
  rmSync(credentials, { force: true });
  removeLauncher(launcherOf(credentials));
}
