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

type After = Omit<Outcome, "output">;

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
function changeFolder(
  line: Line,
  state: State,
  folder: Value,
  savedIn: string,
) {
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

function assign(
  command: Command,
  state: State,
  names: Value[],
  value: Value,
): State {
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
function valueRead(
  { input = ANYTHING }: Command,
  readsWholeLine: boolean,
): Value {
  const isPath = input.isGlob && !/\s/.test(input.text);
  if (isPath && readsWholeLine) return input;
  return {
    ...derived(GAP, input),
    isArbitrary: input.isArbitrary || isKnown(input),
  };
}

/** The state after a builtin whose change does not depend on whether it succeeds. */
function stateAfter(
  command: Command,
  state: State,
  name: string,
  args: Value[],
): State {
  const operands = args.filter((arg) => !isOption(arg));
  switch (name) {
    case "popd": {
      const { ok } = changeFolder(
        command.line,
        state,
        variable(state, "DIRSTACK"),
        "OLDPWD",
      );
      return withVariable(ok, "DIRSTACK", ANYTHING);
    }
    case "set":
      return set(state, args);
    case "shift": {
      const items = args.length === 0 && variable(state, "@").items?.slice(1);
      return withVariable(state, "@", items ? arrayOf(items) : ANYTHING);
    }
    case "export":
    case "declare":
    case "typeset":
    case "local":
    case "readonly":
      return declare(command, state, args);
    case "unset":
      return assign(command, state, operands, EMPTY);
    case "read":
    case "mapfile":
    case "readarray":
    case "getopts": {
      const value = valueRead(
        command,
        name === "read" && operands.length === 1,
      );
      return assign(command, state, operands, value);
    }
    case "printf": {
      const names = args[0]?.text === "-v" ? args.slice(1, 2) : [];
      return assign(command, state, names, derived(GAP, ANYTHING, ...args));
    }
    default:
      return state;
  }
}

export function afterBuiltin(
  command: Command,
  state: State,
  words: Value[],
): After {
  const { line } = command;
  const start = words.findIndex(
    ({ text }) => text !== "builtin" && text !== "command",
  );
  const [{ text: name } = EMPTY, ...args] = words.slice(start);
  const operands = args.filter((arg) => !isOption(arg));
  if (EVALUATES_INDEXES.test(name)) {
    for (const arg of args) checkIndex(command, arg);
  }
  if (name === "mkdir") {
    for (const { text } of operands)
      line.createdFolders.add(command.pathOf(text));
  }
  if (name === "exit") return { ok: undefined, failed: undefined };
  if (name === "pushd")
    return changeFolder(line, state, operands[0] ?? ANYTHING, "DIRSTACK");
  if (name === "cd") {
    const [given = { text: "~" }] = operands;
    const folder = given.text === "-" ? variable(state, "OLDPWD") : given;
    return changeFolder(line, state, folder, "OLDPWD");
  }
  const next = stateAfter(command, state, name, args);
  return { ok: next, failed: next };
}
