// Resolves a path, and says where it is: in the workspace, in a temp folder, among secrets and so on.

import { posix } from "node:path";
import type { Workspace } from "../calls/call.ts";
import {
  anyEntry,
  pathPattern,
  readCatalogue,
  wordList,
} from "../input/catalogue.ts";
import { holdsCredentials } from "../secrets/vocabulary.ts";
import { UNKNOWN_FOLDER } from "../shell/state.ts";
import type { PathContext } from "./context.ts";

/** A path is in one of the first four, and may be any of the rest as well. */
export const PLACES = [
  "workspace",
  "temp",
  /** The agent's own plans and memory. */
  "notes",
  "outside",
  "secret",
  /** Git's internals, and other files that make programs run code. */
  "hooks",
  /** The hook's settings and the desk's files. */
  "gate",
  /** The desk's files that would let an agent decide its own calls. */
  "gate-keys",
] as const;
export type Place = (typeof PLACES)[number];

type List =
  | "temp"
  | "notes"
  | "hooks"
  | "gate"
  | "gate-keys"
  | "gate-folders"
  | "rebuilt"
  | "rebuilt-on-hosts"
  | "profiles"
  | "configurations"
  | "databases";

const MAX_PATH = 4096;
const MAX_NAME = 255;

const AGENT_FOLDERS = wordList("paths.agent-folders").words;
const OTHER_AGENT_FOLDER = new RegExp(
  `^${anyEntry("paths.other-agent-folders")}(?=/|$)`,
);
const NESTED_WORKTREE = new RegExp(
  `^(.+)/${anyEntry("paths.nested-worktrees")}/[^/]`,
);

const LISTS = new Map(
  Object.entries(readCatalogue<Record<List, string[]>>("places")).map(
    ([name, paths]) => [name, pathPattern(paths, name === "gate-folders")],
  ),
);

export const listPattern = (list: List) => LISTS.get(list) as RegExp;

/** Whether a list of places.yaml covers the path. */
export function isListed(list: List, path: string): boolean {
  return listPattern(list).test(path);
}

/** Turns `C:\a` into `/C:/a`. */
const withForwardSlashes = (path: string) =>
  /^[a-z]:[\\/]/i.test(path) ? `/${path.replaceAll("\\", "/")}` : path;

const NEEDS_NORMALISING = /\/\.{0,2}(?:\/|$)/;

/** The absolute path, with each `..` resolved. The disk is not read, so symbolic links are not followed. */
export function resolved(path: string, { cwd, workspace }: PathContext) {
  if (path[0] === "/" && !NEEDS_NORMALISING.test(path)) return path;
  const given = withForwardSlashes(path);
  if (given.startsWith("/")) return posix.resolve(given);
  if (given === "~" && workspace?.home) return resolved(workspace.home, {});
  if (given === "." && cwd?.[0] === "/") return resolved(cwd, {});
  if (given.startsWith("~")) {
    const home = /^~(?:\/|$)/.test(given) ? workspace?.home : undefined;
    const rest = given.replace(/^[^/]*/, ".");
    return posix.resolve(
      withForwardSlashes(home ?? `/home${UNKNOWN_FOLDER}`),
      rest,
    );
  }
  const root = withForwardSlashes(workspace?.root ?? UNKNOWN_FOLDER);
  return posix.resolve(
    UNKNOWN_FOLDER,
    root,
    withForwardSlashes(cwd ?? "."),
    given,
  );
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

export function rootOf({ workspace }: PathContext): string | undefined {
  return workspace && resolved(workspace.root, {});
}

const checkoutsByWorkspace = new WeakMap<Workspace, string[]>();

/** The root and the repository's other checkouts, each before any that it lies in. */
export function checkoutsOf({ workspace }: PathContext): string[] {
  if (!workspace) return [];
  let checkouts = checkoutsByWorkspace.get(workspace);
  if (checkouts) return checkouts;
  const root = resolved(workspace.root, {});
  const home = resolved("~", { workspace });
  // A transcript lists no worktrees, but one that the agent made lies in its main checkout.
  const others = workspace.worktrees ?? NESTED_WORKTREE.exec(root)?.slice(1);
  checkouts = (others ?? [])
    .map((one) => resolved(one, {}))
    .filter((one) => one !== "/" && !isWithin(home, one))
    .concat(root)
    .sort((a, b) => b.length - a.length);
  checkoutsByWorkspace.set(workspace, checkouts);
  return checkouts;
}

/** The top of the checkout that holds a resolved path, if that is part of the workspace. */
export function checkoutOf(path: string, context: PathContext) {
  return checkoutsOf(context).find((top) => isWithin(path, top));
}

/** A folder with an agent's name in it is that agent's. Any other could be any agent's. */
function defaultsFor(folder: string): string[] {
  const named = AGENT_FOLDERS.filter((one) =>
    posix.basename(folder).includes(one.replace(/.*\W/, "")),
  );
  return named.length > 0 ? named : AGENT_FOLDERS;
}

/**
 * A resolved path as the lists know it: from `~` if it is in the home folder. The lists name an
 * agent's own folder by its default, so a path in one that has been moved is also spelled as if it had not.
 */
function spellingsOf(
  path: string,
  context: PathContext,
): [string, ...string[]] {
  const home = resolved("~", context);
  const fromHome = isWithin(path, home) ? `~${path.slice(home.length)}` : path;
  const given = context.workspace?.agent_folder;
  const folder = given && resolved(given, {});
  const isInGiven = folder && isWithin(path, folder);
  const top = isInGiven ? folder : OTHER_AGENT_FOLDER.exec(fromHome)?.[0];
  if (!top) return [fromHome];
  const rest = (isInGiven ? path : fromHome).slice(top.length);
  return [fromHome, ...defaultsFor(top).map((one) => one + rest)];
}

/** Whether a list of places.yaml covers a path as a call gives it. */
export function isListedAt(list: List, path: string, context: PathContext) {
  const spellings = spellingsOf(resolved(path, context), context);
  return spellings.some((one) => isListed(list, one));
}

function areaOf(
  path: string,
  spellings: string[],
  context: PathContext,
): Place {
  if (spellings.some((one) => isListed("notes", one))) return "notes";
  const [fromHome = path] = spellings;
  const top = checkoutOf(path, context);
  // If the workspace is the home folder, the settings in it are still outside the project.
  const isSettings =
    /^~\/(?:\.|Library\/)/.test(fromHome) &&
    isWithin(resolved("~", context), top ?? "");
  if (top && !isSettings) return "workspace";
  // The home folder, and an agent's own, can be in temp too.
  const isHome = spellings.some((one) => one.startsWith("~"));
  return !isHome && isListed("temp", path) ? "temp" : "outside";
}

/** The places of the path as it is written, and of the file that it leads to if the hook found a link. */
export function placeOf(path: string, context: PathContext): Place[] {
  const places = placesAsWritten(path, context);
  const links = context.workspace?.links;
  const target = links?.[resolved(path, context)];
  if (!target) return places;
  return [...new Set([...places, ...placesAsWritten(target, context)])];
}

function placesAsWritten(path: string, context: PathContext): Place[] {
  const isReadable =
    path.length <= MAX_NAME ||
    (path.length <= MAX_PATH &&
      path.split(/[/\\]/).every((name) => name.length <= MAX_NAME));
  if (!isReadable) return ["outside"];
  const whole = resolved(path, context);
  const spellings = spellingsOf(whole, context);
  const [fromHome, ...asAgents] = spellings;
  const places = [areaOf(whole, spellings, context)];
  // The folders above a project say nothing about the files in it.
  const top = places[0] === "workspace" && checkoutOf(whole, context);
  const isProject = top && top !== resolved("~", context);
  const isInAgents = isProject && spellingsOf(top, context).length > 1;
  const own = isProject
    ? [`.${whole.slice(top.length)}`, ...(isInAgents ? [] : asAgents)]
    : spellings;
  if (own.some(holdsCredentials)) places.push("secret");
  if (own.some((one) => isListed("hooks", one))) places.push("hooks");
  if (spellings.some((one) => isListed("gate", one))) places.push("gate");
  if (isListed("gate-keys", fromHome)) places.push("gate-keys");
  return places;
}
