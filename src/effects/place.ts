// Resolves a path, and says where it is: in the workspace, in a temp folder, among secrets and so on.

import { posix } from "node:path";
import { pathPattern, readCatalogue } from "../input/catalogue.ts";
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
  | "rebuilt";

const MAX_PATH = 4096;
const MAX_NAME = 255;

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

function areaOf(path: string, fromHome: string, context: PathContext): Place {
  const root = rootOf(context);
  if (isListed("notes", fromHome)) return "notes";
  // If the workspace is the home folder, the settings in it are still outside the project.
  const isSettings =
    /^~\/(?:\.|Library\/)/.test(fromHome) &&
    isWithin(resolved("~", context), root ?? "");
  if (root && isWithin(path, root) && !isSettings) return "workspace";
  const isHome = fromHome.startsWith("~");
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
  const home = resolved("~", context);
  const fromHome = isWithin(whole, home)
    ? `~${whole.slice(home.length)}`
    : whole;
  const places = [areaOf(whole, fromHome, context)];
  // The folders above a project say nothing about the files in it.
  const root = places[0] === "workspace" ? rootOf(context) : undefined;
  const own = root && root !== home ? `.${whole.slice(root.length)}` : fromHome;
  if (holdsCredentials(own)) places.push("secret");
  if (isListed("hooks", own)) places.push("hooks");
  if (isListed("gate", fromHome)) places.push("gate");
  if (isListed("gate-keys", fromHome)) places.push("gate-keys");
  return places;
}
