// What it means to read, write or delete a file, by where that file is.
import { posix } from "node:path";
import { Glob } from "../text/glob.ts";
import { isListed, isWithin, type Place, rootOf } from "./place.ts";
import { type Step, shown } from "./step.ts";
import { GAP, isKnown, type Value } from "./value.ts";

const STREAM = /^(?:-|\/dev\/(?:null|zero|tty|std(?:in|out|err)|fd\/\d+))$/;
const SOCKET = /^\/dev\/(?:tcp|udp)\//;
/** A glob is tried on these, since the disk is not read. */
const GUARDED_NAMES = [
  ...".env .env.local .env.production .envrc .dev.vars .npmrc .netrc".split(
    " ",
  ),
  ...".ssh .aws .git .git-credentials .desk decision-desk desk.yaml".split(" "),
  ..."id_rsa id_ed25519 master.key server.key key.pem environ".split(" "),
  ..."credentials credentials.json secrets secrets.yml settings.json".split(
    " ",
  ),
  "settings.local.json",
];
/** These say nothing of what they are after. */
const BROAD_GLOB = /^\*+(?:\.(?:\*|json|ya?ml))?$/;
const MAX_GLOBBED = 4;
/** No folder is named like this. */
const PLAIN_FILE =
  /\w\.(?:json|lockb?|ya?ml|toml|md|txt|tsx?|jsx|go|py|rb|sh|html|png)$/;
const SOURCE_FOLDER =
  /^\/(?:src|lib|app)\/(?:.*\/)?(?:build|out|target|te?mp|dist|obj|coverage)(?:\/|$)/;

function namesFitting(glob: string, isThorough: boolean): string[] {
  if (!isThorough && BROAD_GLOB.test(glob)) return [];
  const loose = new Glob(glob.replace(/\?|\[[^[\]]*\]/g, "*"));
  return GUARDED_NAMES.filter(
    (name) => name.startsWith(".") === glob.startsWith(".") && loose.fits(name),
  );
}

/** The places of a path, and of the guarded files that its globs can reach. */
export function placesReached(step: Step, file: Value): Place[] {
  const places = step.placesOf(file.text);
  if (!file.isGlob) return places;
  const names = file.text.split("/");
  const globbed = [...names.keys()].filter((at) =>
    /[*?[]/.test(names[at] ?? ""),
  );
  const reached = globbed.slice(-MAX_GLOBBED).flatMap((at) => {
    const folder = step.pathOf(names.slice(0, at).join("/") || ".");
    const isThorough = isListed("gate-folders", folder) || folder === "/proc";
    return namesFitting(names[at] ?? "", isThorough).flatMap((name) =>
      step.placesOf(names.with(at, name).join("/")),
    );
  });
  // `.*` and `.?` can be the folder above.
  const climbs = names.slice(0, -1).some((name) => /^\.[*?[]/.test(name));
  return [...places, ...reached, ...(climbs ? ["outside" as const] : [])];
}

export function isSecretFile(step: Step, file: Value): boolean {
  return (
    Boolean(file.namesSecret) || placesReached(step, file).includes("secret")
  );
}

/** With no workspace, the folder where the line starts stands for the project. */
function isOutside(step: Step, path: string, places: Place[]): boolean {
  const { around, start } = step.line;
  const isUnplaced =
    !around.workspace && isWithin(step.pathOf(path), start.cwd);
  return places.includes("outside") && !isUnplaced;
}

/** Reading one of these whole, or through a glob, reads the desk's tokens and other programs' too. */
const FOLDERS_OF_TOKENS = ["~/.config", "~/.local", "~/.local/state"];

function takesInTokens(step: Step, file: Value): boolean {
  if (step.pathOf(file.text) === step.pathOf("~")) return true;
  const folder = step.pathOf(file.text.replace(/\/\*+(?:\/.*)?$/s, ""));
  return FOLDERS_OF_TOKENS.some((one) => step.pathOf(one) === folder);
}

export function reads(step: Step, file: Value): void {
  if (STREAM.test(file.text)) return;
  if (SOCKET.test(file.text)) step.add("outside", "Opens a network connection");
  const places = placesReached(step, file);
  step.readsFile = true;
  if (file.text.startsWith(GAP) || isOutside(step, file.text, places))
    step.outsideFile ??= file;
  if (places.includes("gate-keys")) {
    step.add("gate", `Reads ${shown(file)}, which holds the desk's tokens`);
  }
  if (
    file.namesSecret ||
    takesInTokens(step, file) ||
    places.includes("secret")
  ) {
    const name = isKnown(file) ? shown(file) : "a file";
    step.add("secret", `Reads ${name}, which may hold credentials`);
  }
}

/** For a word that may be a path or anything else. */
export function mayRead(step: Step, word: Value): void {
  if (word.namesSecret || /^[^\s:]*[./_][^\s:]*$/.test(word.text)) {
    reads(step, word);
  }
}

export function sends(step: Step, file: Value): void {
  reads(step, file);
  step.add("outside", `Sends ${shown(file)} to another machine`);
}

const isLost = (file: Value) => file.isWild || file.text.startsWith(GAP);

function changes(step: Step, file: Value, verb: string): Place[] {
  const places = placesReached(step, file);
  const add = (
    place: Place,
    mark: "gate" | "system" | "secret" | "outside",
    why: string,
  ) => {
    if (places.includes(place))
      step.add(mark, `${verb} ${shown(file)}, ${why}`);
  };
  add("gate", "gate", "which is part of the desk's gate");
  const isScratch = places[0] === "temp" && step.line.around.workspace;
  if (!isScratch) {
    add("hooks", "system", "which decides what other programs run");
    add("secret", "secret", "which may hold credentials");
  }
  if (isLost(file)) return places;
  add("outside", "outside", "outside the project");
  if (!places.includes("outside")) step.add("edit");
  return places;
}

export function writes(step: Step, file: Value): void {
  if (STREAM.test(file.text)) return;
  changes(step, file, "Writes to");
  if (isLost(file)) {
    step.cannotRead("Writes to a path that is only known when it runs");
  }
}

function isRebuilt(step: Step, path: string): boolean {
  const root = rootOf(step.line.around);
  if (!root || !isWithin(path, root)) return false;
  const own = path.slice(root.length);
  const isCache = /__pycache__|node_modules/.test(own);
  return isListed("rebuilt", own) && (isCache || !SOURCE_FOLDER.test(own));
}

/** Whether all that is at or below it can be lost without harm. */
export function isDisposable(step: Step, file: Value): boolean {
  if (isLost(file)) return false;
  const path = step.pathOf(file.text);
  if (isRebuilt(step, path)) return true;
  if (step.placesOf(path)[0] !== "temp") return false;
  const [fixed = ""] = file.isGlob ? path.split(/[*?[]/, 1) : [`${path}/`];
  const holdsProject = `${rootOf(step.line.around)}/`.startsWith(fixed);
  // The temp folder itself is everybody's.
  const isWhole = !isListed("temp", posix.dirname(`${fixed}`));
  return !holdsProject && !isWhole;
}

export function guardsGateFolder(step: Step, folder: Value, verb: string) {
  const path = step.pathOf(folder.text);
  if (isListed("gate-folders", path)) {
    step.add("gate", `${verb} ${shown(folder)}, which holds the desk's gate`);
  }
  if (path === `${rootOf(step.line.around) ?? step.line.start.cwd}/policies`) {
    step.add(
      "system",
      `${verb} ${shown(folder)}, which may hold the desk's policy`,
    );
  }
}

export function removes(step: Step, file: Value): void {
  const places = changes(step, file, "Deletes");
  const isNamed = isKnown(file) && !file.isGlob;
  const isKept = places.includes("outside") || places.includes("secret");
  if (isDisposable(step, file) || (isNamed && !isKept)) return;
  const what = isLost(file)
    ? "files that are only known when it runs"
    : shown(file);
  step.add("destroy", `Deletes ${what}`);
}

export function wipes(step: Step, folder: Value): void {
  if (PLAIN_FILE.test(folder.text)) {
    removes(step, folder);
    return;
  }
  guardsGateFolder(step, folder, "Deletes");
  changes(step, folder, "Deletes");
  if (isDisposable(step, folder)) return;
  const what = isLost(folder)
    ? "a path that is only known when it runs,"
    : shown(folder);
  step.add("destroy", `Deletes ${what} and all that is in it`);
}

/** Whether the folder that it is in is outside the project. */
export function isAway(step: Step): boolean {
  const { spot, line } = step;
  const isUnplaced = !line.around.workspace && spot.cwd === line.start.cwd;
  return !spot.isAstray && !isUnplaced && step.placesOf(".")[0] === "outside";
}

/** For a command that edits or runs whatever is in the folder that it is in. */
export function worksHere(step: Step): void {
  if (!isAway(step)) return;
  step.add("outside", `Works in ${shown(step.spot.cwd)}, outside the project`);
}

/** Notes a file's content, in case the same line goes on to run it. */
export function remember(step: Step, file: Value, content: Value): void {
  if (!STREAM.test(file.text))
    step.line.written.set(step.pathOf(file.text), content);
}
