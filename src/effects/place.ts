import { posix } from "node:path";
import { pathPattern, readCatalogue } from "../input/catalogue.ts";
import { holdsCredentials } from "../secrets/vocabulary.ts";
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
  /** Those of the desk's files that would let an agent decide its own calls. */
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

/** Whether a list of places.yaml covers the path. */
export function isListed(list: List, path: string): boolean {
  return LISTS.get(list)?.test(path) ?? false;
}

const slashed = (path: string) =>
  /^[a-z]:[\\/]/i.test(path) ? `/${path.replaceAll("\\", "/")}` : path;

/** Stands for a folder that is not known, and so is in no place. */
export const NOWHERE = "/\u2026";

const UNTIDY = /\/\.{0,2}(?:\/|$)/;

/** The whole path, with each `..` followed. */
export function resolved(path: string, { cwd, workspace }: PathContext) {
  if (path[0] === "/" && !UNTIDY.test(path)) return path;
  const given = slashed(path);
  if (given.startsWith("/")) return posix.resolve(given);
  if (given === "~" && workspace?.home) return resolved(workspace.home, {});
  if (given === "." && cwd?.[0] === "/") return resolved(cwd, {});
  if (given.startsWith("~")) {
    const home = /^~(?:\/|$)/.test(given) ? workspace?.home : undefined;
    const rest = given.replace(/^[^/]*/, ".");
    return posix.resolve(slashed(home ?? `/home${NOWHERE}`), rest);
  }
  const root = slashed(workspace?.root ?? NOWHERE);
  return posix.resolve(NOWHERE, root, slashed(cwd ?? "."), given);
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

export function rootOf({ workspace }: PathContext): string | undefined {
  return workspace && resolved(workspace.root, {});
}

function areaOf(path: string, fromHome: string, where: PathContext): Place {
  const root = rootOf(where);
  if (isListed("notes", fromHome)) return "notes";
  // A session that starts in the home folder does not make a project of its settings.
  const isSettings =
    /^~\/(?:\.|Library\/)/.test(fromHome) &&
    isWithin(resolved("~", where), root ?? "");
  if (root && isWithin(path, root) && !isSettings) return "workspace";
  const isHome = fromHome.startsWith("~");
  return !isHome && isListed("temp", path) ? "temp" : "outside";
}

export function placeOf(path: string, where: PathContext): Place[] {
  const isReadable =
    path.length <= MAX_NAME ||
    (path.length <= MAX_PATH &&
      path.split(/[/\\]/).every((name) => name.length <= MAX_NAME));
  if (!isReadable) return ["outside"];
  const whole = resolved(path, where);
  const home = resolved("~", where);
  const fromHome = isWithin(whole, home)
    ? `~${whole.slice(home.length)}`
    : whole;
  const places = [areaOf(whole, fromHome, where)];
  // The folders above a project say nothing about the files in it.
  const root = places[0] === "workspace" ? rootOf(where) : undefined;
  const own = root && root !== home ? `.${whole.slice(root.length)}` : fromHome;
  if (holdsCredentials(own)) places.push("secret");
  if (isListed("hooks", own)) places.push("hooks");
  if (isListed("gate", fromHome)) places.push("gate");
  if (isListed("gate-keys", fromHome)) places.push("gate-keys");
  return places;
}
