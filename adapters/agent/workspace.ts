// Works out an agent's workspace from git's own files, because starting git would double the hook's run time.
import type { Workspace } from "../../src/calls/call.ts";
import { textOrEmpty } from "../../src/input/text-file.ts";

const { existsSync, realpathSync } = process.getBuiltinModule("node:fs");
const { dirname, join, resolve, sep } = process.getBuiltinModule("node:path");

interface Checkout {
  top: string;
  /** The folder that contains its HEAD file. */
  gitFolder: string;
}

const lineIn = (file: string) => textOrEmpty(file).trim();

/** The folder and its parents, up to `top` or else to the root of the disk. */
export function foldersUp(folder: string, top?: string): string[] {
  if (folder === top || folder === dirname(folder)) return [folder];
  return [folder, ...foldersUp(dirname(folder), top)];
}

/** Stops below the home folder, so that a dotfiles repository there does not make everything one project. */
function checkoutAround(folder: string, home: string): Checkout | undefined {
  const candidates = foldersUp(folder, home).slice(0, -1);
  const top = candidates.find((one) => existsSync(join(one, ".git")));
  if (!top) return undefined;
  // In a linked worktree or a submodule `.git` is a file that names the real folder.
  const named = /^gitdir: (.+)$/.exec(lineIn(join(top, ".git")))?.[1];
  return { top, gitFolder: resolve(top, named ?? ".git") };
}

/** Undefined for a detached HEAD, and for a reftable repository, whose HEAD file names `.invalid`. */
function branchOf({ gitFolder }: Checkout): string | undefined {
  if (process.env.GIT_DIR) return undefined;
  const head = lineIn(join(gitFolder, "HEAD"));
  return /^ref: refs\/heads\/([^.\s]\S{0,499})$/.exec(head)?.[1];
}

function isSameRepository(one: Checkout, other: Checkout): boolean {
  const sharedFolder = ({ gitFolder }: Checkout) =>
    realpathSync(resolve(gitFolder, lineIn(join(gitFolder, "commondir"))));
  try {
    return sharedFolder(one) === sharedFolder(other);
  } catch {
    return false;
  }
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
  const isOurs = here && (here.top === own.top || isSameRepository(here, own));
  if (!isOurs) return { root: own.top, home };
  return { root: here.top, home, branch: branchOf(here) };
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
