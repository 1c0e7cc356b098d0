// Whether a snapshot holds all that a command would destroy. Any doubt means that it does not.

import type { Loss } from "../../../src/calls/plan.ts";
import { isWithin } from "../../../src/input/paths.ts";
import {
  attempt,
  childOf,
  fileAt,
  foldersAbove,
  type Name,
  nameOf,
  namesIn,
  shown,
} from "./files.ts";
import { gitList } from "./git.ts";
import { LIST_IGNORED } from "./repository.ts";
import type { Snapshot } from "./save.ts";

const fs = process.getBuiltinModule("node:fs");
const { join } = process.getBuiltinModule("node:path");

type Reach = Loss["reach"];

const WILDCARD = /[*?[{(\\]/;
/** These can match across folders, or start with a dot unseen. */
const HARD_GLOB = /\*\*|[{(\\]/;

function exists(root: string, name: Name): boolean {
  try {
    return Boolean(fs.lstatSync(fileAt(root, name)));
  } catch (error) {
    return !["ENOENT", "ENOTDIR"].includes(Object(error).code);
  }
}

/** Matches at least what the shell would. `?` and `[…]` stand for any text, since a character may be several bytes. */
function mayMatch(glob: string, name: Name): boolean {
  if (name.startsWith(".") && !glob.startsWith(".")) return false;
  const pieces = glob.split(/\[.*\]|[*?]/s);
  let at = 0;
  for (const piece of pieces) {
    at = name.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return name.startsWith(pieces[0] ?? "") && name.endsWith(pieces.at(-1) ?? "");
}

function expand(root: string, folder: Name, [part, ...rest]: string[]): Name[] {
  if (part === undefined || HARD_GLOB.test(part)) return [folder];
  if (!WILDCARD.test(part)) return expand(root, childOf(folder, part), rest);
  if (!exists(root, `${folder}/`)) return [];
  return fs
    .readdirSync(fileAt(root, folder), "latin1")
    .filter((child) => mayMatch(part, child))
    .flatMap((child) => expand(root, childOf(folder, child), rest));
}

/** Files and folders that between them contain the whole loss. */
function namesOf(root: string, { path, isGlob, reach }: Loss): Name[] {
  const parts = nameOf(path.slice(root.length + 1)).split("/");
  if (reach === "all")
    return isGlob ? expand(root, "", parts) : [parts.join("/")];
  // A pathspec's wildcards match across folders, and a leading colon can name the top.
  if (parts.some((part) => part.startsWith(":"))) return [""];
  const wild = parts.findIndex((part) => WILDCARD.test(part));
  return [parts.slice(0, wild < 0 ? undefined : wild).join("/")];
}

function checkerFor(
  snapshot: Snapshot,
  isBuildOutput: (path: string) => boolean,
) {
  const { store, index, repository, unsaved } = snapshot;
  const { root } = store;
  const options = { index, excludes: repository.excludes };
  const saved = new Set(
    gitList(store, ["ls-tree", "-r", "--name-only", snapshot.tree]),
  );
  const listed = gitList(
    store,
    [...LIST_IGNORED, "--others", "--directory"],
    options,
  );
  const ignored = new Set(listed.map((name) => name.replace(/\/$/, "")));
  const uncovered = unsaved.filter((name) => exists(root, name));

  function canBeLost(name: Name, reach: Reach): boolean {
    const names = [...foldersAbove(name), name];
    const first = names.findIndex((one) => ignored.has(one));
    if (first < 0 || uncovered.some((one) => isWithin(one, name))) return false;
    if (reach === "unignored" && repository.trackedIgnored) return true;
    return names.slice(first).some((one) => isBuildOutput(`/${shown(one)}`));
  }

  /** `cp` and `>` write through a symlink, so its target counts too. */
  function isTargetCovered(name: Name, reach: Reach, seen: Set<Name>) {
    if (!fs.existsSync(fileAt(root, name))) return true;
    const real = fs.realpathSync.native(fileAt(root, name), "latin1");
    return isPathCovered(real, reach, seen);
  }

  function isPathCovered(path: string, reach: Reach, seen: Set<Name>): boolean {
    const top = nameOf(root);
    return (
      isWithin(path, top) && isCovered(path.slice(top.length + 1), reach, seen)
    );
  }

  function isCovered(name: Name, reach: Reach, seen: Set<Name>): boolean {
    if (seen.has(name)) return true;
    seen.add(name);
    const stats = fs.lstatSync(fileAt(root, name));
    const isFollowed = stats.isSymbolicLink() && reach === "all";
    if (isFollowed && !isTargetCovered(name, reach, seen)) return false;
    if (canBeLost(name, reach)) return true;
    if (!stats.isDirectory()) return saved.has(name);
    return namesIn(root, name)
      .filter((child) => child !== ".git" || reach === "all")
      .every((child) => isCovered(child, reach, seen));
  }

  return (name: Name, reach: Reach) => {
    // The last part is not resolved, since it may be a symlink that is itself to be deleted.
    const folder = foldersAbove(name).at(-1) ?? "";
    const real = fs.realpathSync.native(fileAt(root, folder), "latin1");
    const path = join(real, name.slice(name.lastIndexOf("/") + 1));
    return isPathCovered(path, reach, new Set());
  };
}

/**
 * For each loss, whether `desk restore` could put back everything that is there. Without a snapshot,
 * only a path that does not exist is covered. `isBuildOutput` gets the path of an ignored file or
 * folder, such as `/dist`, and says whether it can be lost.
 */
export function coverage(
  root: string,
  snapshot: Snapshot | undefined,
  losses: Loss[],
  isBuildOutput: (path: string) => boolean,
): boolean[] {
  let isCovered: ReturnType<typeof checkerFor> | undefined;
  function covers(loss: Loss): boolean {
    if (!isWithin(loss.path, root)) return false;
    if (loss.reach === "file") {
      const isFolder = attempt(() => fs.statSync(loss.path).isDirectory());
      return isFolder || covers({ ...loss, reach: "all" });
    }
    const names = namesOf(root, loss).filter((name) => exists(root, name));
    if (names.length === 0) return true;
    if (!snapshot) return false;
    isCovered ??= checkerFor(snapshot, isBuildOutput);
    return names.every((name) => isCovered?.(name, loss.reach));
  }
  return losses.map((loss) => attempt(() => covers(loss)) ?? false);
}
