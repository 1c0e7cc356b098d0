// Works out which program a command starts: one of the catalogue, a script, a task or an unknown one.
import { posix } from "node:path";
import { exactPattern } from "../../input/catalogue.ts";
import { COMMAND_WORK } from "../../shell/interpreter.ts";
import {
  assignmentIn,
  isKnown,
  isOption,
  type Value,
} from "../../shell/value.ts";
import type { CommandRole } from "../catalogue/entry.ts";
import { Command, shown } from "./command.ts";
import { mayRead, worksHere } from "./files.ts";
import { judgeProgram } from "./program.ts";
import { LAUNCHER, runsScript } from "./scripts.ts";
import { judgeArguments, runsTask, runsUnlisted } from "./tasks.ts";
import { checkNodeStage, setsVariable } from "./variables.ts";

/** A folder of installed programs, as opposed to a project's own scripts. */
const PROGRAM_FOLDER = /\/(?:s?bin|\.bin|shims|libexec)$/;
const WRAPPED = exactPattern("programs.wrapped");
const LEADS_TO_COMMAND = /^(?:run|exec|proxy|\d+)$/;
const ALSO_A_TASK = exactPattern("tasks.also-programs");

/** Also finds `python3.12` and `node.exe`. */
function lookUp({ line: { catalogue } }: Command, name: string) {
  const lower = name.toLowerCase();
  const program = catalogue.has(lower)
    ? lower
    : lower.replace(/(?:\.exe|-?\d[\d.]{0,8})$/, "");
  const entry = catalogue.get(program);
  return entry && { program, entry };
}

/** A program that the catalogue lacks may be a wrapper, and must not hide the `git reset --hard` after it. */
function followWrapped(command: Command, args: Value[]): void {
  const starts = [
    args.findIndex((arg) => !isOption(arg) && !LEADS_TO_COMMAND.test(arg.text)),
    args.findIndex((arg) => arg.text === "--") + 1,
  ];
  const at = starts.find((one) => WRAPPED.test(args[one]?.text ?? ""));
  if (at !== undefined && at < args.length - 1) command.runs(args.slice(at));
}

function judgeUnlisted(
  command: Command,
  name: Value,
  args: Value[],
  role: CommandRole,
) {
  command.name = shown(name);
  command.isTask = role === "tool";
  for (const arg of args) mayRead(command, arg);
  judgeArguments(command, args);
  const asksForHelp =
    args.length === 1 && /^--(?:version|help)$/.test(args[0]?.text ?? "");
  if (role === "tool" && /\.(?:py|rb|php|[cm]?[jt]sx?)$/.test(name.text)) {
    runsScript(command, name, args, command.name);
  } else if (role === "tool") {
    runsTask(command, name);
    worksHere(command);
  } else if (role === "package") {
    command.name = `npx ${command.name}`;
    command.add("install", `Downloads and runs ${shown(name)}`);
  } else if (asksForHelp) {
    command.add("run");
  } else {
    runsUnlisted(
      command,
      `Runs ${command.name}, which is not in the catalogue`,
    );
    worksHere(command);
    if (command.line.purpose === "effects") followWrapped(command, args);
  }
}

function judgePath(command: Command, file: Value, args: Value[]): void {
  const path = command.pathOf(file.text);
  const { dir, base } = posix.parse(path);
  const isLauncher = LAUNCHER.test(base);
  const isProgram = PROGRAM_FOLDER.test(dir) || isLauncher;
  const known =
    !command.line.writtenFiles.has(path) &&
    (lookUp(command, file.text) ?? (isProgram && lookUp(command, base)));
  if (known) {
    judgeProgram(command, known, args);
    // A project's own `bin/ls` or `bin/test` could do anything, so it is judged as a script too.
    const isInstalled = isLauncher || command.isIn("outside", path);
    if (isInstalled || !(command.onlyReads || ALSO_A_TASK.test(base))) return;
  }
  command.name = shown(file);
  runsScript(command, file, args);
}

function judgePackage(command: Command, name: Value, args: Value[]): void {
  const [, bare = "", version] = /^(@?[^@]*)(?:@(.*))?$/s.exec(name.text) ?? [];
  const known = lookUp(command, bare);
  if (known && version)
    command.add("install", `Downloads and runs ${shown(name)}`);
  if (known) judgeProgram(command, known, args);
  else judgeUnlisted(command, name, args, "package");
}

export function judgeCommand(
  command: Command,
  words: Value[],
  role: CommandRole,
): void {
  let at = 0;
  for (const word of words) {
    const assignment = assignmentIn(word);
    if (!assignment) break;
    setsVariable(command, ...assignment);
    command.assignments.push(word);
    at++;
  }
  command.words = words.slice(at);
  const [name, ...args] = command.words;
  if (!name) return;
  checkNodeStage(command);
  if (command.line.purpose !== "effects" && name.text.includes("/")) {
    // A pattern for `rm` also applies to `./rm`, whichever folder that is in.
    const text = name.text.slice(name.text.lastIndexOf("/") + 1);
    command.runs([{ text }, ...args], role);
  }
  if (!isKnown(name) || (name.isGlob && name.text !== "[")) {
    command.unreadable("Runs a program whose name is only known when it runs");
  } else if (role === "package" && !/^[./~]/.test(name.text)) {
    judgePackage(command, name, args);
  } else if (name.text.includes("/")) {
    judgePath(command, name, args);
  } else {
    const isTask =
      role === "tool" &&
      ALSO_A_TASK.test(name.text) &&
      !args.some((arg) => lookUp(command, arg.text));
    const known = !isTask && lookUp(command, name.text);
    if (known) judgeProgram(command, known, args);
    else judgeUnlisted(command, name, args, role);
  }
}

/** Judges a command that another one runs, as `sudo` and `xargs` do. */
export function judgeNested(
  parent: Command,
  words: Value[],
  role: CommandRole,
): void {
  const { line, runner, location, input } = parent;
  line.spend(
    words.reduce((sum, { text }) => sum + text.length + 1, COMMAND_WORK),
  );
  judgeCommand(new Command(line, runner, location, input), words, role);
}
