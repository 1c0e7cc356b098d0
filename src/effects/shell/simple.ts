// One simple command: its assignments, words and redirects.
import type { Assignment, Command } from "unbash";
import { judgeCommand } from "../command.ts";
import { remember } from "../files.ts";
import { type Inner, type Line, Step, shown } from "../step.ts";
import { ANYTHING, joined, madeFrom, type Value } from "../value.ts";
import { setsVariable } from "../variables.ts";
import { afterBuiltin } from "./builtins.ts";
import type { Expander } from "./expand.ts";
import { outputOf } from "./output.ts";
import { judgeRedirects, redirectsOf } from "./redirects.ts";
import {
  either,
  type Outcome,
  type State,
  unchanged,
  withVariable,
} from "./state.ts";

/** What a simple command needs of the reader of the whole line. */
export interface Shell {
  line: Line;
  expander(state: State, input: Value | undefined): Expander;
  inner(state: State): Inner;
  /** Runs a function or `eval`, which work in the shell itself. None for any other command. */
  inPlace(
    words: Value[],
    state: State,
    input: Value | undefined,
  ): Outcome | undefined;
}

const NOTHING: Value = { text: "" };
/** These can be given a credential without showing it or passing it on. */
const KEEPS_QUIET = /^(?:test|\[|export|local|declare|readonly|:|true)$/;

function assigned(node: Assignment, expander: Expander, state: State): Value {
  const { value, index, append, name } = node;
  if (index) expander.visit(index);
  const before = state.variables.get(name);
  if (value.type === "ArrayValue") {
    const items = value.elements.flatMap((word) => expander.words(word));
    const all = append ? [...(before?.items ?? [ANYTHING]), ...items] : items;
    return { ...joined(all), items: all };
  }
  const whole = expander.whole(value);
  if (index) return either(before, whole);
  return append ? joined([before ?? ANYTHING, whole], "") : whole;
}

function wordsOf(
  { name, args }: Command,
  expander: Expander,
  state: State,
): Value[] {
  return (name ? [name, ...args] : []).flatMap((word) => {
    if (word.type === "Word") return expander.words(word);
    const value = assigned(word, expander, state);
    return {
      ...madeFrom(`${word.name}=${value.text}`, value),
      items: value.items,
    };
  });
}

function guardCredentials(step: Step, words: Value[]): void {
  const name = [...words, step.input].find(
    (one) => one?.credential,
  )?.credential;
  if (!name || KEEPS_QUIET.test(words[0]?.text ?? "")) return;
  step.add("secret", `Uses the credential in ${shown(name)}`);
}

function afterSwitch(state: State, steps: Step[]): State {
  const switches = steps.filter((step) => step.switchesTo);
  if (switches.length === 0) return state;
  const spots = state.spots.map((spot) => {
    const last = switches.findLast((step) => step.spot.cwd === spot.cwd);
    return { ...spot, branch: last?.switchesTo?.branch };
  });
  return { ...state, spots };
}

export function runSimple(
  shell: Shell,
  node: Command,
  state: State,
  piped: Value | undefined,
): Outcome {
  const { line } = shell;
  const firstStep = line.steps.length;
  const expander = shell.expander(state, piped);
  const words = wordsOf(node, expander, state);
  const redirects = redirectsOf(node.redirects, expander);
  const input = redirects.input ?? piped;

  let within = state;
  const settings: [string, Value][] = [];
  for (const one of node.prefix) {
    if (one.type !== "Assignment") continue;
    const value = assigned(one, shell.expander(within, piped), within);
    line.spend(within.variables.size);
    within = withVariable(within, one.name, value);
    if (one.name !== "IFS" || words[0]?.text !== "read")
      settings.push([one.name, value]);
  }

  let outcome = shell.inPlace(words, within, input);
  const isInPlace = outcome !== undefined;
  for (const spot of state.spots) {
    line.spend(spot.cwd.length + words.length);
    const step = new Step(line, shell.inner(within), spot, input);
    for (const [name, value] of settings) setsVariable(step, name, value);
    step.words = settings.map(([name, value]) =>
      madeFrom(`${name}=${value.text}`, value),
    );
    if (!isInPlace) {
      judgeCommand(step, words, "command");
      guardCredentials(step, words);
    }
    // An option such as `-C` moves the program, and not the shell that opens its files.
    const moved = step.spot;
    step.spot = spot;
    // `$(< file)` is the file's content.
    if (words.length === 0)
      outcome ??= unchanged(within, redirects.input ?? NOTHING);
    outcome ??= {
      ...afterBuiltin(step, state, words),
      output: outputOf(step, words),
    };
    judgeRedirects(step, redirects, outcome.output);
    if (words[0]?.text === "tee") {
      for (const file of words.slice(1))
        remember(step, file, input ?? ANYTHING);
    }
    step.spot = moved;
  }
  const { ok, failed, output } = outcome ?? unchanged(state, NOTHING);
  const isDiverted = redirects.to.some((one) => one.isOutput);
  return {
    ok: ok && afterSwitch(ok, line.steps.slice(firstStep)),
    failed,
    output: isDiverted ? NOTHING : output,
  };
}
