// A file's name need not be UTF-8, so these modules keep names as bytes, one in each character.
import type { Stats } from "node:fs";

const fs = process.getBuiltinModule("node:fs");

/** A path from the workspace's root, as bytes. The root itself is "". */
export type Name = string;

export const MEGABYTE = 1024 * 1024;
export const MAX_FILE_BYTES = 25 * MEGABYTE;

/** Git refuses these in an index. */
const RESERVED = /(^|\/)(\.git|\.\.?|)(\/|$)/i;
const GITMODULES = /(^|\/)\.gitmodules$/i;

export const nameOf = (text: string) => Buffer.from(text).toString("latin1");
export const shown = (name: Name) => Buffer.from(name, "latin1").toString();

export const fileAt = (root: string, name: Name) =>
  Buffer.from(`${nameOf(root)}/${name}`, "latin1");

export const childOf = (folder: Name, child: Name) =>
  folder ? `${folder}/${child}` : child;

/** For `a/b/c`, these are `a` and `a/b`. */
export const foldersAbove = (name: Name) =>
  [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));

export const namesIn = (root: string, folder: Name) =>
  fs
    .readdirSync(fileAt(root, folder), "latin1")
    .map((child) => childOf(folder, child));

/** Undefined if reading fails, as it does when another hook has just deleted the file. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** What is at a name, unless the way there leads through a symlink. */
export function statInside(root: string, name: Name): Stats | undefined {
  const stat = (one: Name) => fs.lstatSync(fileAt(root, one));
  return attempt(() =>
    foldersAbove(name).every((folder) => stat(folder).isDirectory())
      ? stat(name)
      : undefined,
  );
}

/** The file's details, if a checkpoint can hold it. */
export function savable(root: string, name: Name): Stats | undefined {
  const stats = RESERVED.test(name) ? undefined : statInside(root, name);
  if (stats?.isSymbolicLink()) return GITMODULES.test(name) ? undefined : stats;
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  return attempt(() => {
    fs.accessSync(fileAt(root, name), fs.constants.R_OK);
    return stats;
  });
}

/** A text that differs once any of the files has been made, changed or deleted. */
export function stampOf(files: string[]): string {
  const stamps = files.map((file) => {
    const stats = attempt(() => fs.statSync(file, { throwIfNoEntry: false }));
    return stats && [stats.ino, stats.size, stats.ctimeMs];
  });
  return stamps.join(" ");
}
