// Each installed hook has a private credentials file and a launcher script in the user's config folder.

import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import type { SandboxSetup } from "../../../adapters/agent/hooks/shell-call.ts";
import { shellLine } from "../../../adapters/agent/shell-words.ts";
import { writePrivately } from "../../../src/config/private-file.ts";
import { userFolder } from "../../../src/config/user-folder.ts";
import { objectIn } from "../../../src/input/json.ts";
import { textOrEmpty } from "../../../src/input/text-file.ts";
import { sha256 } from "../../../src/text/hash.ts";
import {
  launcherFile,
  removeLauncher,
  writeLauncher,
} from "../../background/launcher.ts";

/** The hook reads the first four fields. The others are for uninstalling and `desk doctor`. */
export interface Credentials {
  /** Stored with the token, so that nothing in the agent's environment can redirect the token. */
  url?: string;
  token?: string;
  /** The whole environment with which the hook starts the user's own desk when it is stopped. */
  autostart?: Record<string, string>;
  /** False after `--no-sandbox`. Missing for an HTTP hook, which takes no checkpoints either. */
  sandbox?: SandboxSetup | false;
  /** The folder whose settings file has the hook. Missing for a `--user` hook. */
  project?: string;
  /** The data folder whose embedded Redis has the token, if the installer created the token. */
  madeIn?: string;
  /** The earlier values of the agent's settings that installing changed. `null` means absent. */
  replaced?: Record<string, unknown>;
  /** The hook is uninstalled, but its token could not be revoked yet. */
  isRemoved?: boolean;
}

const folderOf = (agent: CodingAgent) => join(userFolder("config"), agent.name);

/** Without a project, this is the file of the `--user` hook. */
export function credentialsFile(agent: CodingAgent, project?: string): string {
  if (!project) return join(folderOf(agent), "user.json");
  const label = basename(project)
    .replace(/[^\w-]/g, "_")
    .slice(0, 50);
  return join(folderOf(agent), `${label}-${sha256(project).slice(0, 12)}.json`);
}

export function credentialsFiles(agent: CodingAgent): string[] {
  const folder = folderOf(agent);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(folder, name));
}

/** Empty if the file is missing or broken. */
export function readCredentials(file: string): Credentials {
  return objectIn(textOrEmpty(file)) ?? {};
}

export function writeCredentials(file: string, credentials: Credentials): void {
  writePrivately(file, `${JSON.stringify(credentials, null, 2)}\n`);
}

/** Each hook has its own launcher, so installing from another copy of the package affects no other hook. */
function launcherOf(credentialsFile: string): string {
  const agent = basename(dirname(credentialsFile));
  return launcherFile(`${agent}-${basename(credentialsFile, ".json")}`);
}

export function writeHookFiles(file: string, credentials: Credentials): void {
  writeCredentials(file, credentials);
  writeLauncher(launcherOf(file));
}

export function removeHookFiles(file: string): void {
  rmSync(file, { force: true });
  removeLauncher(launcherOf(file));
}

/**
 * An agent may trust a hook by the hash of its command, so this names neither Node.js nor the
 * package, which may move.
 */
export function hookCommand(agent: CodingAgent, file: string, flags: string[]) {
  const command = ["/bin/sh", launcherOf(file), "hook", agent.name];
  return shellLine([...command, "--credentials", file, ...flags]);
}
