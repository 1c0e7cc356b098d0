import { posix } from "node:path";
import { runsCode } from "./code.ts";
import { mayRead, reads, worksHere } from "./files.ts";
import { type Step, shown } from "./step.ts";
import { judgeArguments, judgeScriptName } from "./tasks.ts";
import { GAP, type Value } from "./value.ts";

const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/;
const SHELL = /^(?:(?:ba|z|da|k|a)?sh|source|\.)$/;
/** These only put a language's tools on the path. */
const SETS_UP_TOOLS =
  /\/(?:\.nvm\/nvm\.sh|\.cargo\/env|bin\/activate|asdf\.sh|sdkman-init\.sh|scripts\/rvm|\.(?:bashrc|zshrc|profile|zprofile|bash_profile))$/;
const DESK = /\/(?:desk\.cjs|decision-desk\/dist\/cli\/main\.js)$/;
/** These are programs of the catalogue, whatever interpreter starts them. */
const KNOWN_SCRIPT =
  /\/(?:manage\.py|setup\.py|artisan|gradlew|mvnw|\.?bin\/[^/]+)$/;

function runsText(step: Step, text: Value, args: Value[], isShell: boolean) {
  if (isShell) step.inner.shell(step, text, args);
  else runsCode(step, text);
}

/** A file of code, given to an interpreter or run by its path. */
export function runsScript(
  step: Step,
  file: Value,
  args: Value[],
  interpreter?: string,
): void {
  const isShell = SHELL.test(interpreter ?? "");
  if (STANDARD_INPUT.test(file.text)) {
    runsText(step, step.input ?? { text: GAP }, args, isShell);
    return;
  }
  if (
    file.isWild ||
    file.text.startsWith(GAP) ||
    /^(?:\w+:\/\/|npm:|jsr:)/.test(file.text)
  ) {
    step.cannotRead("Runs code that is only known when it runs");
    return;
  }
  const path = step.pathOf(file.text);
  reads(step, file);
  const isDesk =
    DESK.test(path) ||
    (path.endsWith("/cli/main.js") && args[0]?.text === "approve");
  const program = isDesk ? "desk" : posix.basename(path);
  const isCatalogued =
    interpreter && KNOWN_SCRIPT.test(path) && step.line.catalogue.has(program);
  if (isDesk || isCatalogued) {
    step.inner.command(step, [{ text: program }, ...args], "command");
    if (!step.line.written.has(path)) return;
  }
  for (const arg of args) mayRead(step, arg);
  const content = step.line.written.get(path);
  if (content) {
    const isOther = /^#!(?!.*\b(?:ba|z|da)?sh\b)/.test(content.text);
    step.add("run");
    runsText(step, content, args, interpreter ? isShell : !isOther);
    return;
  }
  const isElsewhere = step.line.around.workspace
    ? step.placesOf(path)[0] === "outside"
    : /^[/~]|^\.\./.test(file.text) && step.placesOf(path)[0] !== "temp";
  // What lies in the temp folder is no part of the project, unless it is a program built from it.
  const isLoose =
    (interpreter || /\.(?:sh|bash|py|rb|pl|[cm]?js)$/.test(path)) &&
    step.placesOf(path)[0] === "temp" &&
    step.line.around.workspace;
  if ((isElsewhere || isLoose) && !SETS_UP_TOOLS.test(path)) {
    step.name = shown(interpreter ? `${interpreter} ${path}` : path);
    const says = `Runs ${shown(file)}, which is outside the project`;
    // The agent may write anything into a script in temp, unasked.
    if (isLoose) step.cannotRead(says);
    else step.add("unknown", says);
  } else {
    step.add("run");
    if (!isElsewhere) worksHere(step);
  }
  judgeScriptName(step, path);
  judgeArguments(step, args);
  // `migrate` and `down` say together what neither says alone.
  if (/migrat|\bdb\b/.test(posix.basename(path))) {
    judgeArguments(step, [{ text: "db" }, ...args]);
  }
}
