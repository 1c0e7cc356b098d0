// Works out an agent's workspace, without starting git.
import { MAX_WORKTREES, type Workspace } from "../../src/calls/call.ts";
import { realPath } from "../../src/input/paths.ts";
import {
  checkoutsOf,
  gitFoldersOf,
  lineIn,
  mayJoinWorkspace,
  sharedFolderOf,
} from "./git-files.ts";
import { remotesOf } from "./remotes.ts";

const { existsSync } = process.getBuiltinModule("node:fs");
const { dirname, join, resolve, sep } = process.getBuiltinModule("node:path");

/** The folder and its parents, up to `top` or else to the root of the disk. */
export function foldersUp(folder: string, top?: string): string[] {
  if (folder === top || folder === dirname(folder)) return [folder];
  return [folder, ...foldersUp(dirname(folder), top)];
}

/** Stops below the home folder, so that a dotfiles repository there does not make everything one project. */
export function checkoutAround(
  folder: string,
  home: string,
): string | undefined {
  const candidates = foldersUp(folder, home).slice(0, -1);
  return candidates.find((one) => existsSync(join(one, ".git")));
}

/** Undefined for a detached HEAD, and for a reftable repository, whose HEAD file names `.invalid`. */
function branchOf(checkout: string): string | undefined {
  if (process.env.GIT_DIR) return undefined;
  const head = lineIn(join(gitFoldersOf(checkout).own, "HEAD"));
  return /^ref: refs\/heads\/([^.\s]\S{0,499})$/.exec(head)?.[1];
}

function isSameRepository(one: string, other: string): boolean {
  const sharedBy = (checkout: string) =>
    realPath(gitFoldersOf(checkout).shared);
  return sharedBy(one) === sharedBy(other);
}

/**
 * `project` is where the agent was started, and `cwd` is its current folder. The workspace follows
 * it into the project's other worktrees, but not to any other folder.
 */
export function workspaceAt(cwd: string, project = cwd): Workspace {
  const home = resolve(process.getBuiltinModule("node:os").homedir());
  const own = checkoutAround(resolve(project), home);
  if (!own) return { root: resolve(project), home };
  const here = checkoutAround(resolve(cwd), home);
  const isOurs =
    here === own ||
    (here && mayJoinWorkspace(here, home) && isSameRepository(here, own));
  if (!here || !isOurs) return { root: own, home };
  return { root: here, home, branch: branchOf(here) };
}

/** Adds the workspace's repository, with its other checkouts and its remotes. */
export function withRepository(workspace: Workspace): Workspace {
  const { root, home = root, branch } = workspace;
  const top = realPath(root);
  const shared = root !== home && sharedFolderOf(top);
  if (!shared) return workspace;
  const { main, all } = checkoutsOf(shared);
  const others = all.filter((one) => one !== top).slice(0, MAX_WORKTREES);
  return {
    ...workspace,
    repository: main ?? shared,
    worktrees: others.length > 0 ? others : undefined,
    ...(!process.env.GIT_DIR && remotesOf(gitFoldersOf(top), branch)),
  };
}

/** Whether a folder is in the same project as a workspace, or in another worktree of its repository. */
export function isInProject(folder: string, { root, home = "" }: Workspace) {
  const own = checkoutAround(root, home);
  const other = checkoutAround(folder, home);
  if (other) return own !== undefined && isSameRepository(own, other);
  return root !== home && folder.startsWith(root + sep);
}

/** The project that a command is run in. The home folder, where cron starts commands, is not a project. */
export function currentProject(): Workspace | undefined {
  const { root, home } = workspaceAt(process.cwd());
  return root === home || root === dirname(root) ? undefined : { root };
}
