// Connects the shell interpreter to the catalogue: each command that the interpreter reaches is judged here.
import { exactPattern } from "../../input/catalogue.ts";
import type { Redirects } from "../../shell/expand.ts";
import {
  type Host,
  Interpreter,
  type SimpleCommand,
} from "../../shell/interpreter.ts";
import { always, type Outcome, type State } from "../../shell/state.ts";
import { ANYTHING, derived, joined, type Value } from "../../shell/value.ts";
import { afterBuiltin } from "./builtins.ts";
import { Command, type Line, type Runner, shown } from "./command.ts";
import { modifies, overwrites, reads, rememberContent } from "./files.ts";
import { judgeCommand, judgeNested } from "./identify.ts";
import { outputOf } from "./output.ts";
import { checkIndex, inheritedVariable, setsVariable } from "./variables.ts";

const SILENT_PROGRAM = exactPattern("programs.silent");

function judgeRedirects(
  command: Command,
  { from, to }: Redirects,
  output: Value,
) {
  for (const file of from) reads(command, file);
  for (const { file, appends, isStdout } of to) {
    (appends ? modifies : overwrites)(command, file);
    const before = appends && command.contentOf(file.text);
    const content = before ? joined([before, output], "") : output;
    command.line.spend(content.text.length);
    if (isStdout) rememberContent(command, file, content);
  }
}

function checkCredentials(command: Command, words: Value[]): void {
  const used = [...words, command.input].find((one) => one?.credential);
  if (!used?.credential || SILENT_PROGRAM.test(words[0]?.text ?? "")) return;
  command.add("secret", `Uses the credential in ${shown(used.credential)}`);
}

function judgeSimple(command: Command, simple: SimpleCommand): void {
  const { assignments, words, outcome } = simple;
  for (const [name, value] of assignments) {
    // `IFS= read` is the usual way to read a line, and changes nothing else.
    if (name === "IFS" && words[0]?.text === "read") continue;
    setsVariable(command, name, value);
    command.assignments.push(derived(`${name}=${value.text}`, value));
  }
  if (outcome && words.length > 0) {
    // The interpreter has already followed this function or `eval`.
    command.words = words;
    return;
  }
  judgeCommand(command, words, "command");
  checkCredentials(command, words);
}

/** Adds every command that the text could run to `line.commands`. Throws a RangeError if that takes too much work. */
export function follow(text: string, line: Line): void {
  const runnerIn = (state: State): Runner => ({
    command: judgeNested,
    shell({ location, input }, script, args) {
      const parent = { ...state, locations: [location] };
      // A shell that runs its input has none left for its commands.
      const inputLeft = script === input ? undefined : input;
      interpreter.newShell(script, args, parent, inputLeft);
    },
  });

  const commandIn = (state: State) =>
    new Command(line, runnerIn(state), state.locations[0] ?? line.start);

  function runSimple(simple: SimpleCommand, state: State): Outcome {
    const { words, redirects, input, scope } = simple;
    let { outcome } = simple;
    for (const location of state.locations) {
      line.spend(location.cwd.length + words.length);
      const command = new Command(line, runnerIn(scope), location, input);
      judgeSimple(command, simple);
      // An option such as `git -C` moves the program, but the shell still opens the redirects where it is.
      const programLocation = command.location;
      command.location = location;
      outcome ??= {
        ...afterBuiltin(command, state, words),
        output: outputOf(command, words),
      };
      judgeRedirects(command, redirects, outcome.output);
      const teeFiles = words[0]?.text === "tee" ? words.slice(1) : [];
      for (const file of teeFiles)
        rememberContent(command, file, input ?? ANYTHING);
      command.location = programLocation;
    }
    return outcome ?? always(state);
  }

  const host: Host = {
    checkouts: line.checkouts,
    spend: (work) => line.spend(work),
    inherited: (name) => inheritedVariable(name, line),
    command: runSimple,
    arithmeticWord: (word, state) => checkIndex(commandIn(state), word),
    unreadable(reason, state) {
      line.hidesCommands = true;
      commandIn(state).unreadable(reason);
    },
  };
  const interpreter = new Interpreter(host);
  interpreter.line(text, line.start);
}
