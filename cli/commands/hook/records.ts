// Each hook's credentials file also records what uninstalling and `desk doctor` need to know of it.
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import { textOf } from "../../../adapters/agent/hooks/hooks-file.ts";
import { userFolder } from "../../../src/config/user-folder.ts";
import { objectIn } from "../../../src/input/json.ts";
import { sha256 } from "../../../src/text/hash.ts";
import { writePrivately } from "../../background/private-file.ts";

export interface HookRecord {
  url?: string;
  token?: string;
  /** The folder whose settings file has the hook. None for the user's hook. */
  project?: string;
  /** The data folder whose embedded Redis has the token, if the installer made it. */
  madeIn?: string;
  /** The agent's settings that installing changed, as they were. `null` for one that was absent. */
  replaced?: Record<string, unknown>;
  /** The hook is gone, and the file is kept until its token can be revoked. */
  isRemoved?: boolean;
}

const folderOf = (agent: CodingAgent) => join(userFolder("config"), agent.name);

/** With no project, the file of the user's hook. */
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

export function readRecord(file: string): HookRecord {
  return objectIn(textOf(file)) ?? {};
}

export function addToRecord(file: string, fields: HookRecord): void {
  const record = { ...readRecord(file), ...fields };
  writePrivately(file, `${JSON.stringify(record, null, 2)}\n`);
}
