// One workspace's store is a git folder with these additions:
//   state.json   the last save
//   work/        the index of each recent save, and scratch folders
//   log/         a file for each checkpoint
// Nothing is locked. An index never changes once it is named in state.json, and each save builds its
// own copy, so hooks can run together or be killed.

import { userFolder } from "../../../src/config/user-folder.ts";
import { isWithin, realPath } from "../../../src/input/paths.ts";
import { Refusal } from "../../../src/refusal.ts";
import { randomId, writeWhole } from "../whole-file.ts";
import { attempt, type Name, nameOf } from "./files.ts";
import type { Store } from "./git.ts";

const fs = process.getBuiltinModule("node:fs");
const { dirname, join, resolve } = process.getBuiltinModule("node:path");

/** The workspace's files at one time, as ids of git objects. */
export interface Contents {
  tree: string;
  /** The permissions that git would not keep, if there are any. */
  modes?: string;
}

/** What undoing a restore takes, besides putting files back. */
export interface Undo {
  /** The files and folders that the restore made or changed. */
  touched: Name[];
  /** Those among them that were folders before it. */
  folders: Name[];
}

export interface Checkpoint extends Contents {
  id: string;
  at: number;
  command: string;
  undo?: Undo;
}

export const storesFolder = () => join(userFolder("state"), "checkpoints");

/** FNV-1a, because loading node:crypto would slow every hook. */
function hashOf(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of nameOf(text)) {
    const mixed = hash ^ BigInt(byte.charCodeAt(0));
    hash = BigInt.asUintN(64, mixed * 0x100000001b3n);
  }
  return hash.toString(16);
}

export function storeOf(workspace: string): Store {
  const root = realPath(resolve(workspace));
  return { root, folder: join(storesFolder(), hashOf(root)) };
}

export function checkRoot({ root, folder }: Store): void {
  const home =
    process.env.HOME || process.getBuiltinModule("node:os").homedir();
  const refuse = (why: string) =>
    new Refusal("invalid", `Checkpoints cannot be taken in ${root}, ${why}`);
  if (root === dirname(root) || isWithin(realPath(home), root))
    throw refuse("which is not a project. Start in a project's folder.");
  if (isWithin(realPath(folder), root))
    throw refuse("where they are kept. Set XDG_STATE_HOME to another folder.");
  if (!attempt(() => fs.statSync(root).isDirectory()))
    throw refuse("which is not a folder. Start in a project's folder.");
}

export function readJson<T>(file: string): T | undefined {
  return attempt(() => JSON.parse(fs.readFileSync(file, "utf8")));
}

export const namesAt = (folder: string) =>
  attempt(() => fs.readdirSync(folder)) ?? [];

export const remove = (path: string) =>
  fs.rmSync(path, { recursive: true, force: true });

export function withScratch<T>(store: Store, work: (folder: string) => T): T {
  const folder = join(store.folder, "work", `scratch-${randomId()}`);
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    return work(folder);
  } finally {
    remove(folder);
  }
}

export function addCheckpoint(
  store: Store,
  { tree, modes }: Contents,
  command: string,
  undo?: Undo,
): string {
  const id = randomId();
  const checkpoint = { id, at: Date.now(), command, tree, modes, undo };
  const log = join(store.folder, "log");
  if (!fs.existsSync(log)) attempt(() => fs.mkdirSync(log));
  writeWhole(join(log, id), JSON.stringify(checkpoint));
  return id;
}

/** Newest first. */
export function checkpointsIn({ folder }: Store): Checkpoint[] {
  return namesAt(join(folder, "log"))
    .filter((id) => !id.includes("."))
    .flatMap((id) => readJson<Checkpoint>(join(folder, "log", id)) ?? [])
    .sort((one, other) => other.at - one.at);
}
