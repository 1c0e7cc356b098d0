// Works out an agent's workspace from git's own files, because starting git would double the hook's run time.
import type { Workspace } from "../../src/calls/call.ts";

const { existsSync, readFileSync, realpathSync } =
  process.getBuiltinModule("node:fs");
const { dirname, join, resolve, sep } = process.getBuiltinModule("node:path");

interface Checkout {
  top: string;
  /** The folder that contains its HEAD file. */
  gitFolder: string;
}

function lineIn(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8").trim();
  } catch {
    return undefined;
  }
}

/** Stops at the home folder, so that a dotfiles repository there does not make everything one project. */
function checkoutAround(folder: string, home: string): Checkout | undefined {
  for (let top = folder; top !== home && top !== dirname(top); ) {
    const dotGit = join(top, ".git");
    if (existsSync(dotGit)) {
      // In a linked worktree or a submodule `.git` is a file that names the real folder.
      const named = /^gitdir: (.+)$/.exec(lineIn(dotGit) ?? "")?.[1];
      return { top, gitFolder: named ? resolve(top, named) : dotGit };
    }
    top = dirname(top);
  }
  return undefined;
}

/** Undefined for a detached HEAD, and for a reftable repository, whose HEAD file names `.invalid`. */
function branchOf({ gitFolder }: Checkout): string | undefined {
  if (process.env.GIT_DIR) return undefined;
  const head = lineIn(join(gitFolder, "HEAD")) ?? "";
  return /^ref: refs\/heads\/([^.\s]\S{0,499})$/.exec(head)?.[1];
}

function isSameRepository(one: Checkout, other: Checkout): boolean {
  const sharedFolder = ({ gitFolder }: Checkout) =>
    realpathSync(
      resolve(gitFolder, lineIn(join(gitFolder, "commondir")) ?? ""),
    );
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
