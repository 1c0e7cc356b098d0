// The content of a project's tasks and scripts cannot be seen, so they are judged by their names.

import { posix } from "node:path";
import { exactPattern, searchPattern } from "../../input/catalogue.ts";
import { assignmentIn, isKnown, type Value } from "../../shell/value.ts";
import { type Command, shown } from "./command.ts";
import { isBuildOutput } from "./files.ts";
import { judgeScriptOptions } from "./options.ts";
import { checkListening } from "./readers/server.ts";
import { setsVariable } from "./variables.ts";

const SHIPS = searchPattern("tasks.ships");
const DESTROYS = searchPattern("tasks.destroys");

const HARMLESS = searchPattern("tasks.harmless");
const TEST_FILE = /^test_|[._](?:test|spec)$/;
const INSTALLS = exactPattern("tasks.installs");
const LIVE_OPTION = exactPattern("tasks.live-options");
/** Here `release` is a kind of build. */
const BUILD_TYPE =
  /^--release$|\b(?:target|build|bin)\/(?:[\w-]+\/)?release\//i;
const MAX_NAME = 200;
const MAX_JUDGED_ARGUMENTS = 2;

function wordsOf(name: string): string {
  return name
    .slice(0, MAX_NAME)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, " ")
    .trim();
}

/** Whether any of the texts has a word such as `deploy` or `wipe`. */
export function namesRisk(texts: string[]): boolean {
  return texts
    .map(wordsOf)
    .some((words) => SHIPS.test(words) || DESTROYS.test(words));
}

/** On a host, `train_remote.sh` is only where it says that it runs. */
export const asOnHost = (name: string) => name.replace(/remote/gi, "");

/** Adds `unknown` for a program or script that the catalogue lacks. */
export function runsUnlisted(command: Command, says: string, keepsName = true) {
  const texts = command.words.map(({ text }) => text.replace(BUILD_TYPE, ""));
  const { isRemote } = command.line.context;
  const isRisky = namesRisk(isRemote ? texts.map(asOnHost) : texts);
  command.unlisted(says, { isRisky, keepsName });
}

export function judgeName(command: Command, name: string): void {
  const words = wordsOf(command.line.context.isRemote ? asOnHost(name) : name);
  // In Gradle's `:remote:test`, all but the last name are modules.
  const task = name.startsWith(":") ? wordsOf(name.replace(/.*:/s, "")) : words;
  if (HARMLESS.test(task)) return;
  const says = (like: string) =>
    `Runs ${shown(name)}, which is named like ${like}`;
  if (SHIPS.test(words)) command.add("ship", says("a release or a deploy"));
  if (DESTROYS.test(words)) command.add("destroy", says("a deletion"));
}

export function judgeScriptName(command: Command, path: string): void {
  const { name, dir } = posix.parse(path);
  if (TEST_FILE.test(name)) return;
  judgeName(command, name);
  const folder = posix.basename(dir);
  const isDeployFolder =
    /^(?:deploy|release|publish)/.test(folder) &&
    dir !== command.line.start.cwd &&
    !isBuildOutput(command, command.pathOf(path));
  if (isDeployFolder && !HARMLESS.test(wordsOf(name)))
    judgeName(command, folder);
}

export function runsTask(command: Command, task: Value): void {
  if (!isKnown(task) || task.isGlob) {
    command.unreadable("Runs a task whose name is only known when it runs");
    return;
  }
  command.add("run");
  if (INSTALLS.test(wordsOf(task.text))) {
    command.add("install", `Runs ${shown(task)}, which may install software`);
  }
  if (/^\.{0,2}\/.|\.[a-z]{2,3}$/.test(task.text))
    judgeScriptName(command, task.text);
  else judgeName(command, task.text);
}

/** The first words given to a script are often its own subcommands: `./ops.sh deploy`. */
export function judgeArguments(command: Command, args: Value[]): void {
  const texts = args.map(({ text }) => text);
  const verbs = texts.filter((text) => /^[a-z][\w:-]*$/i.test(text));
  const first = verbs.slice(0, MAX_JUDGED_ARGUMENTS);
  if (first.length > 0) judgeName(command, first.join(" "));
  const live = texts.find((text) => LIVE_OPTION.test(text));
  if (live) command.add("ship", `Runs a script with ${live}`);
  checkListening(command, args);
  judgeScriptOptions(command, args);
}

/** An operand of a task runner such as make is either a task or a `NAME=value` setting. */
export function judgeTaskOperand(command: Command, word: Value): void {
  const assignment = assignmentIn(word);
  if (!assignment) {
    runsTask(command, word);
    return;
  }
  setsVariable(command, ...assignment);
  // The runner pastes the value into the shell text of its recipes.
  if (/[;&`>]|\$\(/.test(word.text)) {
    command.unreadable("Gives a task a variable that can run any command");
  }
}
