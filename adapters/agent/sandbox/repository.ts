// What the sandbox must open and guard in a project's repository.
import {
  checkoutsOf,
  settingIn,
  settingsIn,
  sharedFolderOf,
} from "../git-files.ts";

const { join, resolve } = process.getBuiltinModule("node:path");

export interface Repository {
  /** The folder that all worktrees share. */
  gitFolder: string;
  worktrees: string[];
  /** The files and folders from which git takes programs to run, apart from its `config`. */
  guarded: string[];
}

/** `root` is a real path. */
export function repositoryAt(root: string): Repository | undefined {
  const gitFolder = sharedFolderOf(root);
  if (!gitFolder) return undefined;
  const { linked, all } = checkoutsOf(gitFolder);
  const worktrees = [...new Set([root, ...all])];
  const hooksPath = settingIn(gitFolder, "core.hookspath");
  const filesIn = (folders: string[], names: string[]) =>
    folders.flatMap((folder) => names.map((name) => resolve(folder, name)));
  const guarded = [
    ...filesIn([gitFolder], ["hooks", "commondir", "config.worktree"]),
    ...filesIn(worktrees, hooksPath ? [hooksPath] : []),
    ...filesIn(
      linked.map(({ own }) => own),
      ["commondir", "config.worktree"],
    ),
    ...filesIn(
      linked.map(({ top }) => top),
      [".git"],
    ),
  ];
  return { gitFolder, worktrees, guarded };
}

export function signsCommits(root: string, home: string): boolean {
  const configHome = process.env.XDG_CONFIG_HOME || join(home, ".config");
  const files = [
    join(home, ".gitconfig"),
    join(configHome, "git/config"),
    join(sharedFolderOf(root) ?? join(root, ".git"), "config"),
  ];
  return [...settingsIn(...files)].some(
    ([name, values]) =>
      name.endsWith(".gpgsign") &&
      values.some((value) => /^(?:true|yes|on|1)$/i.test(value)),
  );
}
