// How the shell's builtins, such as `cd` and `export`, change its state for the commands after them.
import { exactPattern } from "../../input/catalogue.ts";
import {
  cwdOf,
  type Outcome,
  type State,
  withVariable,
} from "../../shell/state.ts";
import {
  ANYTHING,
  arrayOf,
  assignmentIn,
  derived,
  EMPTY,
  GAP,
  isKnown,
  isOption,
  type Value,
} from "../../shell/value.ts";
import { isWithin } from "../place.ts";
import type { Command, Line } from "./command.ts";
import { locationAfterCd } from "./files.ts";
import { checkIndex, setsVariable } from "./variables.ts";

const PREFIX = /^(?:builtin|command)$/;
const VARIABLE_NAME = /^[A-Za-z_]\w*$/;
const EVALUATES_INDEXES = exactPattern("programs.evaluating-indexes");

const variable = (state: State, name: string) =>
  state.variables.get(name) ?? ANYTHING;

function surelyExists(folder: string, line: Line): boolean {
  const known = [line.start.cwd, line.root ?? "/", "/tmp"];
  return (
    line.createdFolders.has(folder) ||
    known.some((one) => isWithin(one, folder))
  );
}

/** `savedIn` is the variable that gets the previous folder. */
function cd(line: Line, state: State, folder: Value, savedIn = "OLDPWD") {
  const locations = state.locations.map((from) =>
    locationAfterCd(folder, from, line),
  );
  const ok = withVariable({ ...state, locations }, savedIn, cwdOf(state));
  const canFail = !locations.every(({ cwd }) => surelyExists(cwd, line));
  const stayed = state.locations.map((one) => ({
    ...one,
    isAfterFailedCd: true,
  }));
  return { ok, failed: canFail ? { ...ok, locations: stayed } : undefined };
}

function assign(command: Command, state: State, names: Value[], value: Value) {
  let next = state;
  for (const { text } of names.filter((one) => VARIABLE_NAME.test(one.text))) {
    command.line.spend(next.variables.size);
    setsVariable(command, text, value);
    next = withVariable(next, text, value);
  }
  return next;
}

function declare(command: Command, state: State, args: Value[]): State {
  if (args.some(({ text }) => /^-\w*n/.test(text))) {
    command.unreadable("Makes one variable stand for another");
  }
  let next = state;
  for (const arg of args) {
    const [name, value] = assignmentIn(arg) ?? [];
    if (name && value) next = assign(command, next, [{ text: name }], value);
    else if (!isKnown(arg)) {
      command.unreadable("Sets variables that are only known when it runs");
    }
  }
  return next;
}

function set(state: State, args: Value[]): State {
  const texts = args.map(({ text }) => text);
  const flag = texts.findLast((text) => /^[-+][a-z]*e/.test(text));
  const next = flag ? { ...state, stopsOnError: flag[0] === "-" } : state;
  const setsArguments =
    texts.includes("--") || /^(?![-+])/.test(texts[0] ?? "-");
  return setsArguments ? withVariable(next, "@", ANYTHING) : next;
}

/** The value that `read` and its relatives give to each of their variables. */
function valueRead({ input = ANYTHING }: Command, readsWholeLine: boolean) {
  const isPath = input.isGlob && !/\s/.test(input.text);
  if (isPath && readsWholeLine) return input;
  const isArbitrary = input.isArbitrary || isKnown(input);
  return { ...derived(GAP, input), isArbitrary };
}

export function afterBuiltin(
  command: Command,
  state: State,
  words: Value[],
): Omit<Outcome, "output"> {
  const { line } = command;
  const start = words.findIndex(({ text }) => !PREFIX.test(text));
  const [{ text: name } = EMPTY, ...args] = words.slice(start);
  const operands = args.filter((arg) => !isOption(arg));
  if (EVALUATES_INDEXES.test(name)) {
    for (const arg of args) checkIndex(command, arg);
  }
  const eitherWay = (next: State) => ({ ok: next, failed: next });
  switch (name) {
    case "exit":
      return { ok: undefined, failed: undefined };
    case "cd": {
      const [given = { text: "~" }] = operands;
      const folder = given.text === "-" ? variable(state, "OLDPWD") : given;
      return cd(line, state, folder);
    }
    case "pushd":
      return cd(line, state, operands[0] ?? ANYTHING, "DIRSTACK");
    case "popd": {
      const { ok } = cd(line, state, variable(state, "DIRSTACK"));
      return eitherWay(withVariable(ok, "DIRSTACK", ANYTHING));
    }
    case "mkdir":
      for (const one of operands)
        line.createdFolders.add(command.pathOf(one.text));
      return eitherWay(state);
    case "set":
      return eitherWay(set(state, args));
    case "shift": {
      const items = args.length === 0 && variable(state, "@").items?.slice(1);
      const rest = items ? arrayOf(items) : ANYTHING;
      return eitherWay(withVariable(state, "@", rest));
    }
    case "export":
    case "declare":
    case "typeset":
    case "local":
    case "readonly":
      return eitherWay(declare(command, state, args));
    case "unset":
      return eitherWay(assign(command, state, operands, EMPTY));
    case "read":
    case "mapfile":
    case "readarray":
    case "getopts": {
      const readsWholeLine = name === "read" && operands.length === 1;
      const value = valueRead(command, readsWholeLine);
      return eitherWay(assign(command, state, operands, value));
    }
    case "printf": {
      const names = args[0]?.text === "-v" ? args.slice(1, 2) : [];
      const value = derived(GAP, ANYTHING, ...args);
      return eitherWay(assign(command, state, names, value));
    }
    default:
      return eitherWay(state);
  }
}
