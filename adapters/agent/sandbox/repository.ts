// Finds a project's git folder and worktrees. A sandboxed command can write the files that point to
// them, so a pointer counts only if its other end points back.
import { entryAt, realPath } from "../../../src/input/paths.ts";
import { entriesIn, textOfFile } from "./paths.ts";

const { basename, dirname, join, resolve } =
  process.getBuiltinModule("node:path");

export interface Repository {
  /** The folder that all worktrees share. */
  gitFolder: string;
  worktrees: string[];
  /** The files and folders from which git takes programs to run, apart from its `config`. */
  guarded: string[];
}

/** The folder that a checkout's `.git` file names. */
function namedBy(checkout: string): string | undefined {
  const text = textOfFile(join(checkout, ".git"));
  const [, path] = /^gitdir: (.+)$/m.exec(text) ?? [];
  return path && realPath(resolve(checkout, path));
}

function checkoutOf(ownFolder: string): string | undefined {
  const pointer = textOfFile(join(ownFolder, "gitdir")).trim();
  const submodule = settingIn(ownFolder, "worktree");
  const path = pointer ? dirname(pointer) : submodule;
  const checkout = path && realPath(resolve(ownFolder, path));
  return checkout && namedBy(checkout) === ownFolder ? checkout : undefined;
}

function settingIn(gitFolder: string, key: string): string | undefined {
  const line = new RegExp(`^\\s*${key}\\s*=\\s*"?(.*?)"?\\s*$`, "im");
  return line.exec(textOfFile(join(gitFolder, "config")))?.[1];
}

function gitFolderOf(root: string): string | undefined {
  if (entryAt(join(root, ".git"))?.isDirectory()) return join(root, ".git");
  const own = namedBy(root);
  if (!own || checkoutOf(own) !== root) return undefined;
  return basename(dirname(own)) === "worktrees" ? resolve(own, "../..") : own;
}

const foldersIn = (folder: string) =>
  entriesIn(folder).map(({ name }) => join(folder, name));

/** `root` is a real path. */
export function repositoryAt(root: string): Repository | undefined {
  const gitFolder = gitFolderOf(root);
  if (!gitFolder) return undefined;
  const linked = foldersIn(join(gitFolder, "worktrees")).filter(checkoutOf);
  const main = basename(gitFolder) === ".git" ? [dirname(gitFolder)] : [];
  const others = linked.flatMap((one) => checkoutOf(one) ?? []);
  const worktrees = [...new Set([root, ...main, ...others])];
  const hooksPath = settingIn(gitFolder, "hooksPath");
  const filesIn = (folders: string[], names: string[]) =>
    folders.flatMap((folder) => names.map((name) => resolve(folder, name)));
  const guarded = [
    ...filesIn([gitFolder], ["hooks", "commondir", "config.worktree"]),
    ...filesIn(worktrees, hooksPath ? [hooksPath] : []),
    ...filesIn(linked, ["commondir", "config.worktree"]),
    ...filesIn(others, [".git"]),
  ];
  return { gitFolder, worktrees, guarded };
}

export function signsCommits(root: string, home: string): boolean {
  const configHome = process.env.XDG_CONFIG_HOME || join(home, ".config");
  const files = [
    join(home, ".gitconfig"),
    join(configHome, "git/config"),
    join(gitFolderOf(root) ?? join(root, ".git"), "config"),
  ];
  const setting = /^\s*gpgsign\s*(?:=\s*(?:true|yes|on|1))?\s*$/im;
  return files.some((file) => setting.test(textOfFile(file)));
}
