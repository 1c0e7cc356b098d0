// Finds out which program a command starts.
import { posix } from "node:path";
import { mayRead, worksHere } from "./files.ts";
import { judgeProgram } from "./program.ts";
import { runsScript } from "./scripts.ts";
import { type Step, type Stranger, shown } from "./step.ts";
import { judgeArguments, runsTask } from "./tasks.ts";
import { isKnown, type Value } from "./value.ts";
import { assignmentIn, setsVariable } from "./variables.ts";

/** A tool's folder, as opposed to one with a project's own scripts. */
const INSTALLED = /\/(?:s?bin|\.bin|shims|libexec)$/;
/** A project's task is more likely to have such a name than to mean the program. */
const ALSO_A_TASK =
  /^(?:test|watch|open|kill|format|install|time|type|link|sync)$/;

function entryOf(step: Step, name: string) {
  const { catalogue } = step.line;
  const lower = name.toLowerCase();
  // `python3.12` and `node.exe`.
  const program = catalogue.has(lower)
    ? lower
    : lower.replace(/(?:\.exe|-?\d[\d.]{0,8})$/, "");
  const entry = catalogue.get(program);
  return entry && { program, entry };
}

function judgeStranger(
  step: Step,
  name: Value,
  args: Value[],
  stranger: Stranger,
) {
  step.name = shown(name);
  for (const arg of args) mayRead(step, arg);
  judgeArguments(step, args);
  if (stranger === "tool" && /\.(?:py|rb|php|[cm]?[jt]sx?)$/.test(name.text)) {
    runsScript(step, name, args, step.name);
  } else if (stranger === "tool") {
    runsTask(step, name);
    worksHere(step);
  } else if (stranger === "package") {
    step.name = `npx ${step.name}`;
    step.add("install", `Downloads and runs ${shown(name)}`);
  } else if (
    args.length === 1 &&
    /^--(?:version|help)$/.test(args[0]?.text ?? "")
  ) {
    step.add("run");
  } else {
    step.add("unknown", `Runs ${step.name}, which is not in the catalogue`);
    worksHere(step);
  }
}

function judgePath(step: Step, file: Value, args: Value[]): void {
  const path = step.pathOf(file.text);
  const { dir, base } = posix.parse(path);
  const isWrapper = /^(?:gradlew|mvnw|manage\.py|artisan)$/.test(base);
  const isTool = INSTALLED.test(dir) || isWrapper;
  const known =
    !step.line.written.has(path) &&
    (entryOf(step, file.text) ?? (isTool && entryOf(step, base)));
  if (known) {
    judgeProgram(step, known.program, known.entry, args);
    const isInstalled = isWrapper || step.placesOf(path)[0] === "outside";
    // A project's own `bin/ls` or `bin/test` may do anything.
    if (isInstalled || !(step.onlyReads || ALSO_A_TASK.test(base))) return;
  }
  step.name = shown(file);
  runsScript(step, file, args);
}

function judgePackage(step: Step, name: Value, args: Value[]): void {
  const [, bare = "", version] = /^(@?[^@]*)(?:@(.*))?$/s.exec(name.text) ?? [];
  const known = entryOf(step, bare);
  if (!known) {
    judgeStranger(step, name, args, "package");
    return;
  }
  if (version) step.add("install", `Downloads and runs ${shown(name)}`);
  judgeProgram(step, known.program, known.entry, args);
}

export function judgeCommand(
  step: Step,
  words: Value[],
  stranger: Stranger,
): void {
  step.words = [...step.words, ...words];
  let at = 0;
  for (const word of words) {
    const setting = assignmentIn(word);
    if (!setting) break;
    setsVariable(step, ...setting);
    at++;
  }
  const [name, ...args] = words.slice(at);
  if (!name) return;
  if (!isKnown(name) || (name.isGlob && name.text !== "[")) {
    step.cannotRead("Runs a program whose name is only known when it runs");
  } else if (stranger === "package" && !/^[./~]/.test(name.text)) {
    judgePackage(step, name, args);
  } else if (name.text.includes("/")) {
    judgePath(step, name, args);
  } else {
    const isTask =
      stranger === "tool" &&
      ALSO_A_TASK.test(name.text) &&
      !args.some((arg) => entryOf(step, arg.text));
    const known = !isTask && entryOf(step, name.text);
    if (known) judgeProgram(step, known.program, known.entry, args);
    else judgeStranger(step, name, args, stranger);
  }
}
