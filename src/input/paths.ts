// The hook bundles this file, so it must stay free of dependencies.
const fs = process.getBuiltinModule("node:fs");
const { basename, dirname, join, resolve } =
  process.getBuiltinModule("node:path");

/** Links can lead in a circle. The kernel follows no more than this either. */
const MAX_LINKS = 40;

/** Compares the text alone. An empty folder contains every relative path. */
export function isWithin(path: string, folder: string): boolean {
  if (folder === "" || folder === "/") return true;
  return path === folder || path.startsWith(`${folder}/`);
}

/** The deepest of the folders that contain the path. A worktree may lie inside another. */
export function innermost(folders: string[], path: string): string | undefined {
  return folders
    .filter((folder) => isWithin(path, folder))
    .sort((a, b) => b.length - a.length)[0];
}

/** What is at the path itself, without following a link there. */
export function entryAt(path: string) {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Where a write would land, even through a link to a file that does not exist yet. */
export function realPath(path: string, linksLeft = MAX_LINKS): string {
  if (fs.existsSync(path)) return fs.realpathSync.native(path);
  const folder = realPath(dirname(path), linksLeft);
  return entryAt(path)?.isSymbolicLink() && linksLeft > 0
    ? realPath(resolve(folder, fs.readlinkSync(path)), linksLeft - 1)
    : join(folder, basename(path));
}
