// What a checkpoint holds, and how two of them differ.
import type { Name } from "./files.ts";
import { gitList, type Store } from "./git.ts";
import { readModes } from "./modes.ts";
import type { Contents } from "./store.ts";

export interface SavedFile {
  blob: string;
  /** Its permissions. A symlink has none. */
  mode?: number;
}

export type Files = Map<Name, SavedFile>;

export interface Changes {
  deleted: Name[];
  changed: Name[];
  added: Name[];
}

const PERMISSIONS: Record<string, number> = { 100644: 0o644, 100755: 0o755 };

export function filesIn(store: Store, contents: Contents): Files {
  const modes = readModes(store, contents);
  const files: Files = new Map();
  for (const line of gitList(store, ["ls-tree", "-r", contents.tree])) {
    const tab = line.indexOf("\t");
    const [kind = "", , blob = ""] = line.slice(0, tab).split(" ");
    const name = line.slice(tab + 1);
    files.set(name, { blob, mode: modes.get(name) ?? PERMISSIONS[kind] });
  }
  return files;
}

export function changesBetween(before: Files, after: Files): Changes {
  const changes: Changes = { deleted: [], changed: [], added: [] };
  for (const [name, { blob, mode }] of before) {
    const later = after.get(name);
    if (!later) changes.deleted.push(name);
    else if (later.blob !== blob || later.mode !== mode)
      changes.changed.push(name);
  }
  changes.added = [...after.keys()].filter((name) => !before.has(name));
  return changes;
}
