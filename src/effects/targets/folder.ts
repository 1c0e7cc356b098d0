// Finds the checkout that a path outside the project belongs to, if work there can be granted.
import { posix } from "node:path";
import { pathPattern } from "../../input/catalogue.ts";
import { UNKNOWN_FOLDER } from "../../shell/state.ts";
import type { Command } from "../commands/command.ts";
import type { PathContext } from "../context.ts";
import type { OutsidePath } from "../effect.ts";
import { isWithin, placeOf, resolved } from "../place.ts";
import { TARGETS } from "./target.ts";
import { textsOf } from "./words.ts";

const MAX_PATHS = 100;
const SYSTEM = pathPattern(TARGETS.folders.system);
const WORKTREES = pathPattern(TARGETS.folders.worktrees);
const BROAD = pathPattern(TARGETS.folders.broad, true);
const SECRET = pathPattern(TARGETS.folders.secret);

export const isSystemPath = (path: string) =>
  SYSTEM.test(path) && !WORKTREES.test(path);

/** The innermost checkout, among those that the hook found, that holds the path. */
export function otherCheckoutAt(path: string, { workspace }: PathContext) {
  return workspace?.checkouts
    ?.filter((one) => isWithin(path, one))
    .sort((a, b) => b.length - a.length)[0];
}

/** The folders that a grant is measured against. */
interface Surroundings {
  home: string;
  project: string;
  root: string;
}

/** The lists know the usual places of a home folder, and this one may be anywhere. */
const asUsual = (path: string, { home }: Surroundings) =>
  isWithin(path, home) ? `/home/user${path.slice(home.length)}` : path;

const isTooWide = (folder: string, around: Surroundings) =>
  BROAD.test(asUsual(folder, around)) ||
  Object.values(around).some((one) => isWithin(one, folder));

/** With no word from the hook, a checkout is taken to lie as deep as the project does. */
function likelyCheckout({ path, isFolder }: OutsidePath, around: Surroundings) {
  const names = (isFolder ? path : posix.dirname(path)).split("/");
  const upTo = (depth: number) => names.slice(0, depth).join("/");
  let depth = around.project.split("/").length;
  const isAbove = (folder: string) =>
    isTooWide(folder, around) || belongsToSystem(folder, around);
  while (depth < names.length && isAbove(upTo(depth))) depth++;
  return upTo(depth);
}

/** A project may itself be among the machine's folders, as in /usr/src, and so may those beside it. */
function belongsToSystem(folder: string, around: Surroundings): boolean {
  const parent = posix.dirname(around.project);
  const isBesideProject =
    posix.dirname(folder) === parent && !BROAD.test(asUsual(parent, around));
  return !isBesideProject && isSystemPath(asUsual(folder, around));
}

function folderOf(outside: OutsidePath, context: PathContext) {
  const { workspace } = context;
  if (!workspace?.home || outside.path.includes(UNKNOWN_FOLDER)) return;
  const around = {
    home: resolved("~", context),
    project: resolved(workspace.repository ?? workspace.root, {}),
    root: resolved(workspace.root, {}),
  };
  const folder =
    otherCheckoutAt(outside.path, context) ?? likelyCheckout(outside, around);
  const isGrantable =
    !/[*?[\0]/.test(folder) &&
    !isTooWide(folder, around) &&
    !belongsToSystem(folder, around) &&
    !SECRET.test(asUsual(folder, around)) &&
    placeOf(folder, context).join() === "outside";
  return isGrantable ? folder : undefined;
}

/** The checkouts that hold these paths. Undefined if one of them can never be granted. */
export function foldersOf(paths: OutsidePath[], context: PathContext) {
  if (paths.length > MAX_PATHS) return undefined;
  const links = context.workspace?.links;
  const real = paths.map(({ path }) => links?.[path] ?? path);
  // `cp a ../lib` names both `../lib` and `../lib/a`.
  const holdsAnother = (path: string) =>
    real.some((other) => other !== path && isWithin(other, path));
  const folders = real.map((path, at) => {
    const isFolder = paths[at]?.isFolder || holdsAnother(path);
    return folderOf({ path, isFolder }, context);
  });
  if (!folders.every((one) => one !== undefined)) return undefined;
  const distinct = [...new Set(folders)];
  return distinct.filter(
    (one) => !distinct.some((other) => other !== one && isWithin(one, other)),
  );
}

const pathsMovedBy = (command: Command) =>
  textsOf((command.program === "mv" && command.args?.operands) || []).map(
    (text) => command.pathOf(text),
  );

/** A move to a temp folder can lose files as surely as a deletion. */
export function movesToTemp(command: Command): boolean {
  const isTemp = pathsMovedBy(command).map((one) => command.isIn("temp", one));
  return isTemp.at(-1) === true && isTemp.includes(false);
}

/** The other checkouts that a command works in, if those are all that it touches outside the project. */
export function foldersWorkedIn(command: Command): string[] | undefined {
  if (command.sendsOutside && !command.host) return undefined;
  const folders = foldersOf(command.outsidePaths, command.line.context);
  if (!folders?.length) return folders;
  const sources = pathsMovedBy(command).slice(0, -1);
  const movesCheckout = sources.some((one) => folders.includes(one));
  return movesCheckout || movesToTemp(command) ? undefined : folders;
}
