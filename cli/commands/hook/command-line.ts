// The command that an agent runs as its hook, and the two files that it names.
import { rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Connection } from "../../../adapters/agent/client/connection.ts";
import { HOOK_WAIT } from "../../../adapters/agent/client/wait.ts";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import { saveCredentials } from "../../../adapters/agent/hooks/credentials.ts";
import { shellLine } from "../../../adapters/agent/shell-words.ts";
import { addressOf } from "../../../src/config/address.ts";
import type { Settings } from "../../../src/config/settings.ts";
import {
  launcherFile,
  removeLauncher,
  writeLauncher,
} from "../../background/launcher.ts";
import { startVariables } from "../../background/start-variables.ts";
import { readSettings } from "../../settings.ts";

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

/** An agent may trust a hook by the hash of this line, so it names neither Node.js nor the package. */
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

/** Whether a process on this machine, with no proxy before it, would answer at the address. */
function isLocal(url: string, { host, port, lastStart }: Settings): boolean {
  const { protocol, hostname } = new URL(url);
  const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
  const own = [addressOf(host, port), lastStart?.addresses[0]];
  return protocol === "http:" && (isLoopback || own.includes(url));
}

/** Whether the hook may start the desk at `url` when it is stopped. */
export function startsDesk(url: string, { tokenStdin }: HookFlags): boolean {
  const settings = readSettings();
  return settings.isUsersOwn && !tokenStdin && isLocal(url, settings);
}

export function saveHookFiles(
  credentials: string,
  connection: Connection,
  flags: HookFlags,
): void {
  const autostart = startsDesk(connection.url, flags)
    ? startVariables(readSettings())
    : undefined;
  saveCredentials(credentials, { ...connection, autostart });
  writeLauncher(launcherOf(credentials));
}

export function removeHookFiles(credentials: string): void {
  rmSync(credentials, { force: true });
  removeLauncher(launcherOf(credentials));
}
