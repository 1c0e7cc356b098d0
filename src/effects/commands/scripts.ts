import { posix } from "node:path";
import { anyEntry, exactPattern } from "../../input/catalogue.ts";
import { isUnknownPath, SOME_NAME, type Value } from "../../shell/value.ts";
import { isWithin } from "../place.ts";
import { runsCode } from "./code.ts";
import { type Command, shown } from "./command.ts";
import { mayRead, opens, worksHere } from "./files.ts";
import { judgeArguments, judgeScriptName, runsUnlisted } from "./tasks.ts";

export const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/;
const SHELL = exactPattern("programs.shells");

const SETS_UP_TOOLS = new RegExp(`/${anyEntry("programs.setup-scripts")}$`);
const DESK = /\/(?:desk\.cjs|decision-desk\/dist\/cli\/main\.js)$/;

export const LAUNCHER = exactPattern("programs.launchers");
/** Such a script is the catalogue's program of the same name, whichever interpreter starts it. */
const KNOWN_SCRIPT = new RegExp(
  `/(?:${anyEntry("programs.launchers")}|setup\\.py|\\.?bin/[^/]+)$`,
);

/** A script in the project is `run`. One anywhere else is `unknown`. */
function judgeLocation(command: Command, file: Value, interpreter?: string) {
  const path = command.pathOf(file.text);
  const hasWorkspace = command.line.root !== undefined;
  const isInTemp = command.isIn("temp", path);
  const isOutside = hasWorkspace
    ? command.isIn("outside", path)
    : /^[/~]|^\.\./.test(file.text) && !isInTemp;
  // A binary in the temp folder was probably built from the project. A script there could contain anything.
  const isScript = interpreter || /\.(?:sh|bash|py|rb|pl|[cm]?js)$/.test(path);
  const isTempScript = hasWorkspace && isInTemp && isScript;
  if ((isOutside || isTempScript) && !SETS_UP_TOOLS.test(path)) {
    command.name = shown(interpreter ? `${interpreter} ${path}` : path);
    const says = `Runs ${shown(file)}, which is outside the project`;
    // The agent can rewrite a temp script without asking, so no grant may cover it.
    runsUnlisted(command, says, !isTempScript);
    // Another checkout's own script is work there, and needs to write there.
    if (isOutside && isWithin(path, command.location.cwd)) worksHere(command);
    return;
  }
  command.add("run");
  if (!isOutside) worksHere(command);
}

/** Judges a file of code that is given to an interpreter, or run by its path. */
export function runsScript(
  command: Command,
  file: Value,
  args: Value[],
  interpreter?: string,
): void {
  const isShell = SHELL.test(interpreter ?? "");
  const runsText = (text: Value, asShell: boolean) =>
    asShell ? command.runsShell(text, args) : runsCode(command, text);
  if (STANDARD_INPUT.test(file.text)) {
    runsText(command.input ?? SOME_NAME, isShell);
    return;
  }
  if (isUnknownPath(file) || /^(?:\w+:\/\/|npm:|jsr:)/.test(file.text)) {
    command.unreadable("Runs code that is only known when it runs");
    return;
  }
  const path = command.pathOf(file.text);
  opens(command, file);
  command.scripts.push({ path });
  const isDesk =
    DESK.test(path) ||
    (path.endsWith("/cli/main.js") && args[0]?.text === "approve");
  const program = isDesk ? "desk" : posix.basename(path);
  const isCatalogued =
    interpreter &&
    KNOWN_SCRIPT.test(path) &&
    !SETS_UP_TOOLS.test(path) &&
    command.line.catalogue.has(program);
  if (isDesk || isCatalogued) {
    command.runs([{ text: program }, ...args]);
    if (!command.contentOf(path)) return;
  }
  for (const arg of args) mayRead(command, arg);
  const content = command.contentOf(path);
  if (content) {
    const isOtherLanguage = /^#!(?!.*\b(?:ba|z|da)?sh\b)/.test(content.text);
    command.add("run");
    runsText(content, interpreter ? isShell : !isOtherLanguage);
    return;
  }
  judgeLocation(command, file, interpreter);
  judgeScriptName(command, path);
  judgeArguments(command, args);
  // `migrate down` deletes data, although neither word says so alone.
  if (/migrat|\bdb\b/.test(posix.basename(path))) {
    judgeArguments(command, [{ text: "db" }, ...args]);
  }
}
