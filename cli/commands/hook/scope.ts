import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve, sep } from "node:path";
import type {
  CodingAgent,
  Installer,
  Place,
} from "../../../adapters/agent/hooks/coding-agent.ts";
import { textOf } from "../../../adapters/agent/hooks/hooks-file.ts";
import { CODING_AGENTS } from "../../../adapters/agent/hooks/registry.ts";
import { installationsAt, placesWithHook } from "./installed.ts";
import { type Project, projectAt } from "./project.ts";
import { credentialsFile, credentialsFiles, readRecord } from "./records.ts";
import type { HeldCall } from "./revoke.ts";
import { realPath } from "./settings-file.ts";

/** One hook of one agent: a project's, or with no project the user's. */
export interface Scope {
  agent: CodingAgent;
  installer: Installer;
  project?: Project;
  /** The settings file that has the hook, from which any copies are made. */
  file: string;
  credentials: string;
  /** Where in the project a hook is now. */
  places: Place[];
}

export async function scopeOf(
  agent: CodingAgent,
  { user }: { user?: boolean },
) {
  const installer = await agent.installer();
  const project = user ? undefined : projectAt(process.cwd());
  const scope: Scope = {
    agent,
    installer,
    project,
    file: project
      ? join(project.tops[0] ?? project.id, installer.FILE)
      : installer.userFile(),
    credentials: credentialsFile(agent, project?.id),
    places: project ? placesWithHook(installer, project) : [],
  };
  return scope;
}

/** The files of the project's other folders that have a hook. */
export function copiesOf({ installer, file, places }: Scope): string[] {
  return places
    .map(({ folder }) => join(folder, installer.FILE))
    .filter((copy) => realPath(copy) !== realPath(file));
}

/**
 * The credentials of the hooks that are in the scope now. A copy of a project names those of the
 * original, which stay; a project that was moved names those of a folder that is gone.
 */
export function credentialsIn(scope: Scope): string[] {
  const { agent, credentials, places, file } = scope;
  const own = places.map(({ folder }) => credentialsFile(agent, folder));
  const text = textOf(file);
  return credentialsFiles(agent).filter((one) => {
    const { project } = readRecord(one);
    const hasMoved =
      project && !existsSync(project) && text.includes(basename(one));
    return one === credentials || own.includes(one) || hasMoved;
  });
}

const connectorOf = (agent: CodingAgent) => agent.fileRead("").connector;

/** Whether a held call came through this hook. */
export function isHeldBy({ agent, installer, project }: Scope) {
  const others = CODING_AGENTS.filter((one) => one !== agent).map(connectorOf);
  return ({ connector, workspace }: HeldCall) => {
    if (!workspace || others.includes(connector)) return false;
    if (workspace.home && workspace.home !== resolve(homedir())) return false;
    const { root } = workspace;
    if (!project) {
      const hooks = installationsAt(installer, projectAt(root).here);
      return hooks.every(({ isUsers }) => isUsers);
    }
    // A folder inside the project may be a repository of its own, and a worktree may be gone.
    const isLeftOver = !existsSync(root) && root.startsWith(project.id + sep);
    return project.tops.includes(root) || isLeftOver;
  };
}
