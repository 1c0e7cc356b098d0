// Judges reading, writing and deleting a file, by where the file is.
import { posix } from "node:path";
import type { Loss } from "../../calls/plan.ts";
import {
  anyEntry,
  exactPattern,
  searchPattern,
  wordList,
} from "../../input/catalogue.ts";
import { type Location, UNKNOWN_FOLDER } from "../../shell/state.ts";
import { GAP, isKnown, isUnknownPath, type Value } from "../../shell/value.ts";
import { Glob } from "../../text/glob.ts";
import type { EffectOrGate } from "../effect.ts";
import {
  checkoutOf,
  checkoutsOf,
  isListed,
  isListedAt,
  isWithin,
  listPattern,
  type Place,
  resolved,
} from "../place.ts";
import { showsCredentials } from "../settings-files.ts";
import { type Command, type Line, type Move, shown } from "./command.ts";

const STREAM = /^(?:-|\/dev\/(?:null|zero|tty|std(?:in|out|err)|fd\/\d+))$/;
const SOCKET = /^\/dev\/(?:tcp|udp)\//;
const OVERWRITING = exactPattern("programs.overwriting");
const GUARDED_NAMES = wordList("paths.guarded-names").words;
const TOKEN_FOLDERS = wordList("paths.token-folders").words;
/** A glob this broad is not aimed at any guarded file. */
const BROAD_GLOB = /^\*+(?:\.(?:\*|json|ya?ml))?$/;
const MAX_GLOBBED = 4;
const PLAIN_FILE = new RegExp(`\\w\\.${anyEntry("paths.file-extensions")}$`);
const SOURCE_FOLDER = searchPattern("paths.source-folders");
const CACHE = "__pycache__|node_modules|\\.DS_Store$";
/** Matches a path from the workspace's root. Among sources, a folder named `build` is no output, but a cache still is. */
export const BUILD_OUTPUT = new RegExp(
  `^(?=.*${listPattern("rebuilt").source})(?:(?=.*(?:${CACHE}))|(?!.*${SOURCE_FOLDER.source}))`,
  "is",
);
/** Such a folder is probably another checkout, with a branch of its own. */
const OTHER_CHECKOUT = /worktree|\/\.?(?:trees|wt|vendor|submodules)\//i;

const SCRATCH_DATA = searchPattern("paths.scratch-data", "i");
const COPIED_DATA = searchPattern("paths.copied-data", "i");
/** Git leaves this behind when it is interrupted, and says to delete it. */
const STALE_LOCK = /\/\.git\/(?:worktrees\/[^/]+\/)?index\.lock$/;

const contextOf = ({ location, line }: Command) => ({
  cwd: location.cwd,
  workspace: line.context.workspace,
});

/** The top of the workspace's checkout that holds the path. */
export function checkoutAt(command: Command, path: string) {
  return checkoutOf(command.pathOf(path), command.line.context);
}

function namesFitting(glob: string, isSensitiveFolder: boolean): string[] {
  if (!isSensitiveFolder && BROAD_GLOB.test(glob)) return [];
  const loose = new Glob(glob.replace(/\?|\[[^[\]]*\]/g, "*"));
  return GUARDED_NAMES.filter(
    (name) => name.startsWith(".") === glob.startsWith(".") && loose.fits(name),
  );
}

/** A path, and the guarded files that its globs can reach. */
function pathsReached(command: Command, file: Value): string[] {
  if (!file.isGlob) return [file.text];
  const names = file.text.split("/");
  const globbed = [...names.keys()].filter((at) =>
    /[*?[]/.test(names[at] ?? ""),
  );
  const reached = globbed.slice(-MAX_GLOBBED).flatMap((at) => {
    const folder = command.pathOf(names.slice(0, at).join("/") || ".");
    const isSensitiveFolder =
      isListedAt("gate-folders", folder, contextOf(command)) ||
      folder === "/proc";
    return namesFitting(names[at] ?? "", isSensitiveFolder).map((name) =>
      names.with(at, name).join("/"),
    );
  });
  return [file.text, ...reached];
}

function placesReached(command: Command, file: Value): Place[] {
  const paths = pathsReached(command, file);
  const places = paths.flatMap((path) => command.placesOf(path));
  // The globs `.*` and `.?` can match `..`.
  const mayClimb = file.isGlob && /(?:^|\/)\.[*?[].*\//s.test(file.text);
  return mayClimb ? [...places, "outside"] : places;
}

export function isSecretFile(command: Command, file: Value): boolean {
  return file.namesSecret || placesReached(command, file).includes("secret");
}

function isOutside(command: Command, path: string, places: Place[]): boolean {
  const { root, project } = command.line;
  if (!places.includes("outside")) return false;
  return root !== undefined || !isWithin(command.pathOf(path), project);
}

function includesTokens(command: Command, file: Value): boolean {
  if (command.pathOf(file.text) === command.pathOf("~")) return true;
  const folder = command.pathOf(file.text.replace(/\/\*+(?:\/.*)?$/s, ""));
  return TOKEN_FOLDERS.some((one) => command.pathOf(one) === folder);
}

/** For a file that a program runs or takes its settings from, and does not show. */
export function opens(command: Command, file: Value): void {
  if (STREAM.test(file.text)) return;
  if (SOCKET.test(file.text))
    command.add("outside", "Opens a network connection");
  const places = placesReached(command, file);
  command.readsFile = true;
  if (file.text.startsWith(GAP) || isOutside(command, file.text, places))
    command.outsideFile ??= file;
  if (places.includes("gate-keys")) {
    command.add("gate", `Reads ${shown(file)}, which holds the desk's tokens`);
  }
  const isSecret = file.namesSecret || places.includes("secret");
  if (isSecret || includesTokens(command, file)) {
    const name = isKnown(file) ? shown(file) : "a file";
    command.add("secret", `Reads ${name}, which may hold credentials`);
  }
}

/** For a file whose content is shown or copied. A search gives its patterns, since it shows only some lines. */
export function reads(command: Command, file: Value, sought?: string[]): void {
  opens(command, file);
  const shows = (path: string) =>
    showsCredentials(path, contextOf(command), sought);
  if (pathsReached(command, file).some(shows))
    command.add("secret", `Reads ${shown(file)}, which may hold credentials`);
}

/** For a word that may be a path or anything else. */
export function mayRead(command: Command, word: Value): void {
  const text = word.text.replace(/^-{0,2}[\w-]+=/, "");
  if (word.namesSecret || /^[^\s:]*[./_][^\s:]*$/.test(text)) {
    opens(command, { ...word, text });
  }
}

export function sends(command: Command, file: Value): void {
  reads(command, file);
  command.add("outside", `Sends ${shown(file)} to another machine`);
}

function notesFolderOf(command: Command, text: string): string {
  const path = command.pathOf(text);
  const parent = posix.dirname(path);
  return command.isIn("notes", parent) ? notesFolderOf(command, parent) : path;
}

/** Adds the effects that any change to the file has, and returns its places. */
function changes(command: Command, file: Value, verb: string): Place[] {
  const places = placesReached(command, file);
  const add = (place: Place, effect: EffectOrGate, why: string) => {
    if (places.includes(place))
      command.add(effect, `${verb} ${shown(file)}, ${why}`);
  };
  add("gate", "gate", "which is part of the desk's gate");
  const isScratch = places[0] === "temp" && command.line.root;
  if (!isScratch) {
    add("hooks", "system", "which decides what other programs run");
    add("secret", "secret", "which may hold credentials");
  }
  if (isUnknownPath(file)) return places;
  if (places[0] === "notes")
    command.line.changedNotes.add(notesFolderOf(command, file.text));
  if (places.includes("outside")) {
    const says = `${verb} ${shown(file)}, outside the project`;
    // A glob may reach `..`, so the path does not show where it leads.
    if (/(?:^|\/)\.[*?[]/.test(file.text)) command.add("outside", says);
    else command.worksOutside({ path: command.pathOf(file.text) }, says);
  } else command.add("edit");
  return places;
}

/** For a write that keeps what the file held, or whose program can make it again. */
export function modifies(command: Command, file: Value): void {
  if (STREAM.test(file.text)) return;
  changes(command, file, "Writes to");
  if (isUnknownPath(file)) {
    command.unreadable("Writes to a path that is only known when it runs");
  }
}

export function writes(command: Command, file: Value): void {
  if (OVERWRITING.test(command.program ?? ""))
    overwrites(command, file, "file");
  else modifies(command, file);
}

export function isBuildOutput(command: Command, path: string): boolean {
  if (command.line.context.isRemote) return isListed("rebuilt-on-hosts", path);
  const top = checkoutAt(command, path);
  return top !== undefined && BUILD_OUTPUT.test(path.slice(top.length));
}

/** The path of a database from the top of its checkout, unless it is a test's. */
function databaseAt(command: Command, { text }: Value): string | undefined {
  const path = command.pathOf(text).slice(checkoutAt(command, text)?.length);
  const isDatabase = isListed("databases", `/${posix.basename(path)}`);
  return isDatabase && !SCRATCH_DATA.test(path) ? path : undefined;
}

export const isDatabase = (command: Command, file: Value) =>
  databaseAt(command, file) !== undefined;

/** Whether the path and all below it can be lost without harm, as build output and temp files can. */
export function isDisposable(command: Command, file: Value): boolean {
  if (isUnknownPath(file)) return false;
  const path = command.pathOf(file.text);
  if (isBuildOutput(command, path)) return true;
  if (!command.isIn("temp", path)) return false;
  const [fixed = ""] = file.isGlob ? path.split(/[*?[]/, 1) : [`${path}/`];
  const holdsProject = checkoutsOf(command.line.context).some((top) =>
    `${top}/`.startsWith(fixed),
  );
  // The temp folder itself also holds the files of other programs.
  const isWhole = !isListed("temp", posix.dirname(fixed));
  return !holdsProject && !isWhole;
}

export function checkGateFolder(command: Command, folder: Value, verb: string) {
  const path = command.pathOf(folder.text);
  const does = (why: string) => `${verb} ${shown(folder)}, ${why}`;
  if (isListedAt("gate-folders", path, contextOf(command))) {
    command.add("gate", does("which holds the desk's gate"));
  }
  if (path === `${command.line.project}/policies`) {
    command.add("system", does("which may hold the desk's policy"));
  }
}

/**
 * Records that the command would lose this path, and says whether a checkpoint holds it. Undefined
 * if the caller takes no checkpoints, or if the path is not plainly in the workspace.
 */
export function isSaved(
  command: Command,
  file: Value,
  reach: Loss["reach"] = "all",
): boolean | undefined {
  if (!isKnown(file) || !command.isIn("workspace", file.text)) return undefined;
  const { losses, context } = command.line;
  const path = command.pathOf(file.text);
  command.line.spend(command.line.moves.length);
  losses.push({ path, isGlob: file.isGlob, reach });
  // Through a link, `a/..` is not the folder that it seems to be.
  if (/(?:^|\/)(?!\.\.?\/)[^/]+\/(?:\.\/)*\.\.(?:\/|$)/.test(file.text))
    return context.workspace?.checkpoint && false;
  // The checkpoint is of the files as they were before the line moved any of them.
  const covers = context.workspace?.checkpoint?.covers;
  const isMoved = ({ to }: Move) =>
    file.isGlob || isWithin(to, path) || isWithin(path, to);
  const sources = command.line.moves.filter(isMoved).map(({ from }) => from);
  return covers && [path, ...sources].every((one) => covers.includes(one));
}

const UNSAVED = ", which no checkpoint holds";

/** For a write that replaces whatever the file held. */
export function overwrites(
  command: Command,
  file: Value,
  reach: Loss["reach"] = "all",
): void {
  modifies(command, file);
  if (STREAM.test(file.text) || isDisposable(command, file)) return;
  const saved = isSaved(command, file, reach);
  if (saved === false)
    command.add("destroy", `Overwrites ${shown(file)}${UNSAVED}`);
  const database = saved === undefined && databaseAt(command, file);
  if (database && !COPIED_DATA.test(database))
    command.add("destroy", `Overwrites the database ${shown(file)}`);
}

/** With no checkpoint to go by, deleting one named file in the project is only an `edit`, unless it is a database. */
export function removes(command: Command, file: Value): void {
  const isLock = STALE_LOCK.test(command.pathOf(file.text));
  if (isLock && isKnown(file) && command.isIn("workspace", file.text)) {
    command.add("edit");
    return;
  }
  const places = changes(command, file, "Deletes");
  if (isDisposable(command, file)) return;
  const holdsData = isDatabase(command, file);
  const isNamed = isKnown(file) && !file.isGlob && !holdsData;
  const isValuable = places.includes("outside") || places.includes("secret");
  const saved = isSaved(command, file);
  if (!isValuable && (saved ?? isNamed)) return;
  const what = isUnknownPath(file)
    ? "files that are only known when it runs"
    : `${holdsData ? "the database " : ""}${shown(file)}`;
  command.add("destroy", `Deletes ${what}${saved === false ? UNSAVED : ""}`);
}

/** `bin` often holds a project's scripts. When it is deleted with the `obj` beside it, it is .NET's output. */
function isCompiledBin(command: Command, folder: Value): boolean {
  const sibling = folder.text.replace(/(?<=^|\/)bin(?=\/?$)/, "obj");
  return (
    sibling !== folder.text &&
    command.words.some(({ text }) => text === sibling) &&
    isDisposable(command, { ...folder, text: sibling })
  );
}

/** Judges deleting a folder with all that is in it. */
export function wipes(command: Command, folder: Value): void {
  if (PLAIN_FILE.test(folder.text)) {
    removes(command, folder);
    return;
  }
  checkGateFolder(command, folder, "Deletes");
  changes(command, folder, "Deletes");
  if (isDisposable(command, folder) || isCompiledBin(command, folder)) return;
  // The workspace itself has the hook's settings in it.
  const isAll =
    command.pathOf(folder.text) === checkoutAt(command, folder.text);
  const saved = isAll ? undefined : isSaved(command, folder);
  if (saved) return;
  const what = isUnknownPath(folder)
    ? "a path that is only known when it runs,"
    : shown(folder);
  const note = saved === false ? ", which no checkpoint wholly holds" : "";
  command.add("destroy", `Deletes ${what} and all that is in it${note}`);
}

/** Whether the command's working folder is outside the project. */
export function isWorkingOutside(command: Command): boolean {
  const { location, line } = command;
  if (location.isAfterFailedCd) return false;
  if (!line.root && location.cwd === line.start.cwd) return false;
  return command.isIn("outside", ".");
}

/** For a command that edits or runs whatever is in its working folder. */
export function worksHere(command: Command): void {
  if (!isWorkingOutside(command)) return;
  const path = command.location.cwd;
  const says = `Works in ${shown(path)}, outside the project`;
  command.worksOutside({ path, isFolder: true }, says);
}

/** Records a file's content, in case the same line goes on to run it. */
export function rememberContent(command: Command, file: Value, content: Value) {
  if (!STREAM.test(file.text))
    command.line.writtenFiles.set(command.pathOf(file.text), content);
}

/** Where `cd`, or an option such as `git -C`, leads. */
export function locationAfterCd(
  folder: Value,
  from: Location,
  line: Line,
): Location {
  const { context, root, start } = line;
  const cwd = isUnknownPath(folder)
    ? UNKNOWN_FOLDER
    : resolved(folder.text, { cwd: from.cwd, workspace: context.workspace });
  line.spend(cwd.length);
  if (cwd === from.cwd) return from;
  const isInCheckout = (path: string) =>
    root !== undefined &&
    checkoutOf(path, context) === root &&
    !OTHER_CHECKOUT.test(path.slice(root.length));
  const moved = { cwd, isAfterFailedCd: from.isAfterFailedCd };
  if (!isInCheckout(cwd)) return moved;
  if (isInCheckout(from.cwd)) return { ...moved, branch: from.branch };
  const isAsAtStart = isInCheckout(start.cwd) && line.checkouts.length === 0;
  return isAsAtStart ? { ...moved, branch: start.branch } : moved;
}
