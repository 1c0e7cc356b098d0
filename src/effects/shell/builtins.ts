// How the shell's own commands change it for those that come after.
import { isOption } from "../arguments.ts";
import { isWithin, rootOf } from "../place.ts";
import { spotAt } from "../spot.ts";
import type { Line, Step } from "../step.ts";
import { ANYTHING, GAP, madeFrom, type Value } from "../value.ts";
import { assignmentIn, guardsIndex, setsVariable } from "../variables.ts";
import { cwdOf } from "./expand.ts";
import { type Outcome, type State, withVariable } from "./state.ts";

type After = Omit<Outcome, "output">;

const NAME = /^[A-Za-z_]\w*$/;
const both = (state: State): After => ({ ok: state, failed: state });

function surelyExists(folder: string, line: Line): boolean {
  const known = [line.start.cwd, rootOf(line.around) ?? "/", "/tmp"];
  return line.made.has(folder) || known.some((one) => isWithin(one, folder));
}

function changeFolder(
  state: State,
  folder: Value,
  line: Line,
  memory: string,
): After {
  const spots = state.spots.map((spot) => spotAt(folder, spot, line));
  const ok = withVariable({ ...state, spots }, memory, cwdOf(state.spots));
  if (spots.every(({ cwd }) => surelyExists(cwd, line)))
    return { ok, failed: undefined };
  const astray = state.spots.map((spot) => ({ ...spot, isAstray: true }));
  return { ok, failed: { ...ok, spots: astray } };
}

function setAll(step: Step, state: State, names: Value[], value: Value): State {
  let next = state;
  for (const { text } of names.filter((one) => NAME.test(one.text))) {
    step.line.spend(next.variables.size);
    setsVariable(step, text, value);
    next = withVariable(next, text, value);
  }
  return next;
}

function declare(step: Step, state: State, args: Value[]): State {
  if (args.some(({ text }) => /^-\w*n/.test(text))) {
    step.cannotRead("Makes one variable stand for another");
  }
  let next = state;
  for (const arg of args) {
    const [name, value] = assignmentIn(arg) ?? [];
    if (name && value) next = setAll(step, next, [{ text: name }], value);
    else if (arg.text.includes(GAP))
      step.cannotRead("Sets variables that are only known when it runs");
  }
  return next;
}

export function afterBuiltin(step: Step, state: State, words: Value[]): After {
  const start = words.findIndex(
    ({ text }) => text !== "builtin" && text !== "command",
  );
  const [name, ...args] = words.slice(start);
  const operands = args.filter((arg) => !isOption(arg));
  const recalled = (key: string) => state.variables.get(key) ?? ANYTHING;
  const { line } = step;
  if (
    /^(?:test|\[|let|printf|read|declare|local|typeset|unset)$/.test(
      name?.text ?? "",
    )
  ) {
    for (const arg of args) guardsIndex(step, arg);
  }
  switch (name?.text) {
    case "cd": {
      const [folder = { text: "~" }] = operands;
      return changeFolder(
        state,
        folder.text === "-" ? recalled("OLDPWD") : folder,
        line,
        "OLDPWD",
      );
    }
    case "pushd":
      return changeFolder(state, operands[0] ?? ANYTHING, line, "DIRSTACK");
    case "popd": {
      const { ok = state } = changeFolder(
        state,
        recalled("DIRSTACK"),
        line,
        "OLDPWD",
      );
      return both(withVariable(ok, "DIRSTACK", ANYTHING));
    }
    case "mkdir":
      for (const { text } of operands) line.made.add(step.pathOf(text));
      return both(state);
    case "exit":
      return { ok: undefined, failed: undefined };
    case "set": {
      const flag = args.findLast(({ text }) => /^[-+][a-z]*e/.test(text));
      const next = flag
        ? { ...state, stopsOnError: flag.text[0] === "-" }
        : state;
      const setsArguments =
        args.some(({ text }) => text === "--") ||
        !/^[-+]/.test(args[0]?.text ?? "-");
      return both(setsArguments ? withVariable(next, "@", ANYTHING) : next);
    }
    case "shift": {
      const items = args.length === 0 && recalled("@").items?.slice(1);
      const text = items ? items.map((one) => one.text).join(" ") : GAP;
      return both(
        withVariable(
          state,
          "@",
          items ? { ...madeFrom(text, ...items), items } : ANYTHING,
        ),
      );
    }
    case "export":
    case "declare":
    case "typeset":
    case "local":
    case "readonly":
      return both(declare(step, state, args));
    case "unset":
      return both(setAll(step, state, operands, { text: "" }));
    case "read":
    case "mapfile":
    case "readarray":
    case "getopts": {
      const { input = ANYTHING } = step;
      const isPath = input.isGlob && !/\s/.test(input.text);
      if (isPath && operands.length === 1 && name.text === "read") {
        return both(setAll(step, state, operands, input));
      }
      const isWild = input.isWild || !input.text.includes(GAP);
      return both(
        setAll(step, state, operands, { ...madeFrom(GAP, input), isWild }),
      );
    }
    case "printf":
      return both(
        args[0]?.text === "-v"
          ? setAll(
              step,
              state,
              args.slice(1, 2),
              madeFrom(GAP, ANYTHING, ...args),
            )
          : state,
      );
    default:
      return both(state);
  }
}
