// Puts a checkpoint's files back. It overwrites or deletes only what it has just saved.
import { isWithin } from "../../../src/input/paths.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { changesBetween, type Files, filesIn } from "./changes.ts";
import {
  attempt,
  fileAt,
  foldersAbove,
  type Name,
  namesIn,
  shown,
  statInside,
} from "./files.ts";
import { git, gitEach, type Store } from "./git.ts";
import { save } from "./save.ts";
import { addCheckpoint, type Checkpoint, withScratch } from "./store.ts";

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

interface Plan {
  restored: Name[];
  /** Files that stand in the way, or that the restore which is being undone made. */
  removed: Name[];
  /** Not put back, since something that no checkpoint can hold stands in the way. */
  skipped: Name[];
  /** Made since the checkpoint, and left alone. */
  kept: Name[];
  oldFolders: Name[];
  newFolders: Name[];
}

export interface Restored extends Plan {
  /** The checkpoint that undoes it, unless nothing was changed. */
  undo?: string;
}

const isFolder = (root: string, name: Name) =>
  statInside(root, name)?.isDirectory() === true;

/** The name and all that is under it. A folder that cannot be read makes it throw. */
function allAt(root: string, name: Name): Name[] {
  if (!isFolder(root, name)) return [name];
  return [name, ...namesIn(root, name).flatMap((one) => allAt(root, one))];
}

/** What has to go before a file can be written at this name. */
function obstaclesTo(root: string, name: Name): Name[] {
  const first = foldersAbove(name).find((one) => !isFolder(root, one)) ?? name;
  const stats = fs.lstatSync(fileAt(root, first), { throwIfNoEntry: false });
  return stats ? allAt(root, first) : [];
}

function planFor(
  root: string,
  now: Files,
  target: Files,
  made: Name[],
  folders: Name[],
): Plan {
  const { deleted, changed, added } = changesBetween(target, now);
  const isSafe = (name: Name) => now.has(name) || isFolder(root, name);
  const going = new Set(made.filter(isSafe));
  const restored: Name[] = [];
  const skipped: Name[] = [];
  for (const name of [...deleted, ...changed].sort()) {
    const obstacles = attempt(() => obstaclesTo(root, name));
    if (!obstacles?.every(isSafe)) {
      skipped.push(name);
      continue;
    }
    restored.push(name);
    for (const one of obstacles) going.add(one);
  }
  const sorted = [...going].sort();
  const needed = new Set([...restored.flatMap(foldersAbove), ...folders]);
  return {
    restored,
    skipped,
    removed: sorted.filter((name) => now.has(name) && !target.has(name)),
    kept: added.filter((name) => !going.has(name)),
    oldFolders: sorted.filter((name) => !now.has(name) && !needed.has(name)),
    newFolders: [...needed].filter((name) => !isFolder(root, name)).sort(),
  };
}

function carryOut(
  store: Store,
  plan: Plan,
  target: Files,
  index: string,
): void {
  const at = (name: Name) => fileAt(store.root, name);
  for (const name of plan.removed) fs.rmSync(at(name));
  // A folder that has gained other files stays.
  for (const name of plan.oldFolders.toReversed())
    attempt(() => fs.rmdirSync(at(name)));
  for (const name of plan.newFolders) {
    if (foldersAbove(name).every((one) => isFolder(store.root, one)))
      attempt(() => fs.mkdirSync(at(name)));
  }
  // Git deletes a file before it writes one, so nothing goes through a link of either kind.
  gitEach(store, ["checkout-index", "--force"], plan.restored, index);
  for (const name of plan.restored) {
    const mode = target.get(name)?.mode;
    if (mode !== undefined && statInside(store.root, name)?.isFile())
      fs.chmodSync(at(name), mode);
  }
}

/** `paths` are files or folders, where "" is the whole workspace. `command` labels the checkpoint that undoes this. */
export function restore(
  store: Store,
  checkpoint: Checkpoint,
  paths: Name[],
  command: string,
): Restored {
  const { id, tree, undo = { touched: [], folders: [] } } = checkpoint;
  const isChosen = (name: Name) => paths.some((path) => isWithin(name, path));
  const chosenIn = (files: Files) =>
    new Map([...files].filter(([name]) => isChosen(name)));
  const target = chosenIn(filesIn(store, checkpoint));
  const known = [...target.keys(), ...undo.touched];
  const lacking = paths.find(
    (path) => path && !known.some((name) => isWithin(name, path)),
  );
  if (lacking) {
    const message = `Checkpoint ${id} does not hold ${shown(lacking)}. The file did not exist then, or was ignored or too large. \`desk checkpoints\` lists the others.`;
    throw new Refusal("not_found", message);
  }

  const made = undo.touched.filter(
    (name) => isChosen(name) && !target.has(name),
  );
  // A file that is ignored by now is saved as well, if the restore would touch it.
  const { deleted } = changesBetween(target, filesIn(store, save(store)));
  const touchable = [...made, ...deleted, ...deleted.flatMap(foldersAbove)];
  const before = save(store, [...new Set(touchable)]);
  const now = filesIn(store, before);
  const plan = planFor(
    store.root,
    now,
    target,
    made,
    undo.folders.filter(isChosen),
  );
  plan.kept = plan.kept.filter(isChosen);
  const { restored, removed, oldFolders, newFolders } = plan;
  const touched = [...restored, ...removed, ...oldFolders, ...newFolders];
  if (touched.length === 0) return plan;

  return withScratch(store, (scratch) => {
    const index = join(scratch, "index");
    git(store, ["read-tree", tree], { index });
    const undoId = addCheckpoint(store, before, command, {
      touched,
      folders: oldFolders,
    });
    try {
      carryOut(store, plan, target, index);
    } catch (error) {
      const message = `The restore stopped part of the way. \`desk restore ${undoId}\` undoes it. The cause: ${messageOf(error)}`;
      throw new Refusal("unavailable", message, { cause: error });
    }
    return { ...plan, undo: undoId };
  });
}
