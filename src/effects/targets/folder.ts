// Finds the checkout that a path outside the project belongs to, if work there can be granted.
import { posix } from "node:path";
import { pathPattern } from "../../input/catalogue.ts";
import { UNKNOWN_FOLDER } from "../../shell/state.ts";
import { GAP } from "../../shell/value.ts";
import type { PathContext } from "../context.ts";
import type { OutsidePath } from "../effect.ts";
import { isWithin, placeOf, resolved } from "../place.ts";
import { TARGETS } from "./target.ts";

const SYSTEM = pathPattern(TARGETS.folders.system);
const WORKTREES = pathPattern(TARGETS.folders.worktrees);
const BROAD = pathPattern(TARGETS.folders.broad, true);
const SECRET = pathPattern(TARGETS.folders.secret);

export const isSystemPath = (path: string) =>
  SYSTEM.test(path) && !WORKTREES.test(path);

/** The innermost checkout, among those that the hook found, that holds the path. */
export function checkoutAt(path: string, { workspace }: PathContext) {
  return workspace?.checkouts
    ?.filter((one) => isWithin(path, one))
    .sort((a, b) => b.length - a.length)[0];
}

/** With no word from the hook, a checkout is taken to lie as deep as the project does. */
function likelyCheckout({ path, isFolder }: OutsidePath, project: string) {
  const names = (isFolder ? path : posix.dirname(path)).split("/");
  const upTo = (depth: number) => names.slice(0, depth).join("/");
  let depth = project.split("/").length;
  const isTooWide = (folder: string) =>
    BROAD.test(folder) || isWithin(project, folder);
  while (depth < names.length && isTooWide(upTo(depth))) depth++;
  return upTo(depth);
}

function isGrantable(folder: string, project: string, context: PathContext) {
  const home = resolved("~", context);
  const asHome = (path: string) =>
    isWithin(path, home) ? `/home/user${path.slice(home.length)}` : path;
  // A project may itself be among the machine's folders, as in /usr/src or /var/www.
  const parent = posix.dirname(project);
  const isSibling =
    posix.dirname(folder) === parent && isSystemPath(asHome(project));
  const isOwnProject = isSibling && !BROAD.test(asHome(parent));
  return (
    ![home, project, resolved(".", { workspace: context.workspace })].some(
      (one) => isWithin(one, folder),
    ) &&
    !BROAD.test(asHome(folder)) &&
    !SECRET.test(asHome(folder)) &&
    (isOwnProject || !isSystemPath(asHome(folder))) &&
    placeOf(folder, context).join() === "outside"
  );
}

function folderOf(outside: OutsidePath, context: PathContext) {
  const { workspace } = context;
  if (!workspace?.home) return undefined;
  const project = resolved(workspace.repository ?? workspace.root, {});
  const folder =
    checkoutAt(outside.path, context) ?? likelyCheckout(outside, project);
  const isPlain =
    !/[*?[]/.test(folder) &&
    !folder.includes(GAP) &&
    !outside.path.includes(UNKNOWN_FOLDER);
  return isPlain && isGrantable(folder, project, context) ? folder : undefined;
}

/** The checkouts that hold these paths. Undefined if one of them can never be granted. */
export function foldersOf(paths: OutsidePath[], context: PathContext) {
  const links = context.workspace?.links;
  const folders = paths
    .map((one) => ({ ...one, path: links?.[one.path] ?? one.path }))
    .map((one) => folderOf(one, context));
  if (!folders.every((one) => one !== undefined)) return undefined;
  const distinct = [...new Set(folders)];
  return distinct.filter(
    (one) => !distinct.some((other) => other !== one && isWithin(one, other)),
  );
}
