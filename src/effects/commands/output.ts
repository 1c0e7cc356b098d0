// Predicts what a command prints, for the few commands whose output others commonly use.

import { posix } from "node:path";
import { exactPattern, searchPattern } from "../../input/catalogue.ts";
import {
  ANYTHING,
  derived,
  GAP,
  isKnown,
  isOption,
  joined,
  SOME_NAME,
  type Value,
} from "../../shell/value.ts";
import type { Command } from "./command.ts";
import { checkoutAt, isSecretFile } from "./files.ts";
import { foundBy } from "./readers/find.ts";
import { findsOwnProcesses } from "./readers/kill.ts";

const GENERATES = exactPattern("output.generating");
const LISTS = exactPattern("output.listing");
const NAMES_FILES = exactPattern("output.naming-files");
const FILTERS = exactPattern("output.filters");
const FILTERS_LINES = exactPattern("output.line-filters");
const SETS_UP = searchPattern("output.setup");
const NAMES_BRANCH = exactPattern("output.branch");

/** The output of `echo` or `printf`, unless escapes or formats make it uncertain. */
function printed(program: string, args: Value[]): Value | undefined {
  const start = args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const words = start < 0 ? [] : args.slice(start);
  const all = joined(words);
  const text = all.text.replaceAll("\\n", "\n").replaceAll("\\t", "\t");
  const [format, ...values] = words;
  if (program === "printf" && /^%s(?:\\n)?$/.test(format?.text ?? "")) {
    return joined(values, format?.text === "%s" ? "" : "\n");
  }
  const isExact =
    !text.includes("\\") &&
    !all.isGlob &&
    (program === "echo" || !text.includes("%"));
  return isExact ? derived(`${text}\n`, all) : undefined;
}

function tempPath(command: Command, args: Value[]): Value {
  const template = args.findLast((arg) => !isOption(arg));
  const isInTemp = !template || args.some(({ text }) => /^-\w*t$/.test(text));
  const text = isInTemp
    ? `/tmp/tmp.${command.line.commands.length}`
    : `${template.text}${args.some(({ text }) => text === "-p") ? "/tmp" : ""}`;
  command.line.createdFolders.add(command.pathOf(text));
  return derived(text, ...args);
}

/** The output of a command with a single, known argument. */
function outputForPath(command: Command, program: string, path: Value) {
  const { text } = path;
  if (program === "cat") return command.contentOf(text);
  if (program === "dirname") return derived(posix.dirname(text), path);
  if (program === "basename") return derived(posix.basename(text), path);
  if (program === "realpath") return derived(command.pathOf(text), path);
  return program === "which" ? derived(text, path) : undefined;
}

function exactOutput(command: Command, words: Value[]): Value | undefined {
  const [{ text: program } = SOME_NAME, ...args] = words;
  const { location, input } = command;
  const [first, second] = args;
  const hasOnePath = first && !second && isKnown(first);
  const forPath = hasOnePath && outputForPath(command, program, first);
  if (forPath) return forPath;
  if (program === "echo" || program === "printf") return printed(program, args);
  if (program === "cat" && !first) return input;
  if (program === "pwd") return { text: location.cwd, isLocalData: true };
  if (program === "mktemp") return tempPath(command, args);
  if (GENERATES.test(program)) return derived(GAP, ...args);
  const { text } = joined(words.slice(0, 5));
  if (SETS_UP.test(text)) return { text: "" };
  if (text === "go env GOPATH") return { text: "~/go" };
  if (text.startsWith("brew --prefix")) return { text: "/opt/homebrew" };
  if (NAMES_BRANCH.test(text) && location.branch)
    return { text: location.branch, isLocalData: true };
  const top =
    text === "git rev-parse --show-toplevel" && checkoutAt(command, ".");
  return top ? { text: top } : undefined;
}

/** For a command that lists files, a glob for where they are, so that `xargs sed -i` can be judged. */
function pathsPrinted(program: string, args: Value[], input?: Value) {
  if (program === "find") return joined(foundBy(args), "\n");
  const { text } = joined(args);
  if (input) {
    const picksLines =
      FILTERS_LINES.test(program) && !/(?:^| )-\w*[cnoHbr]/.test(text);
    return picksLines && input.isGlob && !/env/.test(text) ? input : undefined;
  }
  const listsFiles =
    program === "git"
      ? /^ls-files|--name-only|^grep.* -\w*l/.test(text)
      : /^(?:grep|rg)$/.test(program) && /(?:^| )-\w*l/.test(text);
  const staysHere = !args.some(
    (arg) =>
      arg.isArbitrary || /^[/~]|^\.\.|env|secret|key|pem/i.test(arg.text),
  );
  return listsFiles && staysHere
    ? { text: `./*${GAP}`, isGlob: true, isLocalData: true }
    : undefined;
}

/** Whether a command such as `find` or `ls` is asked for a secret file, and not told to leave it out. */
function asksForSecretFile(command: Command, args: Value[]): boolean {
  return args.some((arg, at) => {
    const before = args.slice(Math.max(at - 2, 0), at);
    if (before.some(({ text }) => text === "!" || text === "-not"))
      return false;
    const isPath = /[./_]/.test(arg.text) && !isOption(arg);
    return isPath && isSecretFile(command, { ...arg, isGlob: true });
  });
}

export function outputOf(command: Command, words: Value[]): Value {
  const [{ text: program } = SOME_NAME, ...args] = words;
  const { input } = command;
  const known =
    exactOutput(command, words) ?? pathsPrinted(program, args, input);
  if (known) return known;
  const isFilter = input && FILTERS.test(program);
  const isArbitrary = isFilter
    ? input.isArbitrary || isKnown(input)
    : !LISTS.test(program);
  const namesSecret =
    input?.namesSecret ||
    (NAMES_FILES.test(program) && asksForSecretFile(command, args)) ||
    (isFilter && /\.env\b/.test(joined([input, ...args]).text));
  const isOwnProcess = program === "jobs" || findsOwnProcesses(command);
  return { ...ANYTHING, isArbitrary, namesSecret, isOwnProcess };
}
