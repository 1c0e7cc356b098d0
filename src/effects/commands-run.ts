// Lists every command that a line could run, for the patterns of ask and block rules.
// It takes the same way through the catalogue as effects do, so a pattern sees whatever effects see.
import { isKnown, type Value } from "../shell/value.ts";
import { readAsWritten, type WrittenScript } from "../shell/written.ts";
import type { Catalogue } from "./catalogue/entry.ts";
import {
  Command,
  Line,
  type Purpose,
  type Runner,
} from "./commands/command.ts";
import { follow } from "./commands/follow.ts";
import { judgeNested } from "./commands/identify.ts";

interface CommandsRun {
  /** Each command as it is written, including those behind wrappers and inside `sh -c`. */
  written: Value[][];
  /** Other forms of them: with variables expanded, under the program's usual name, or the project's tasks. */
  resolved: Value[][];
  /** The line could also run commands that cannot be seen. */
  hidesCommands: boolean;
}

/** Whether the word names a program that is only known when the line runs. */
export function isUnknownProgram(name: Value | undefined): boolean {
  if (!name || name.text === "[") return false;
  return Boolean(name.isUnexpanded || name.isGlob) || !isKnown(name);
}

/** Nothing is expanded here, so that a pattern such as `rm -rf $HOME` fits behind a wrapper too. */
function followAsWritten(script: WrittenScript, line: Line): void {
  const runner: Runner = {
    command: judgeNested,
    shell(_parent, { text, isUnexpanded }) {
      line.spend(text.length + 1);
      const inner = readAsWritten(text);
      if (isUnexpanded || inner.isInvalid) line.hidesCommands = true;
      followAsWritten(inner, line);
    },
  };
  for (const { words, input } of script.commands) {
    new Command(line, runner, line.start, input).runs(words);
  }
}

export function commandsRunBy(
  text: string,
  script: WrittenScript,
  catalogue?: Catalogue,
): CommandsRun {
  const found: CommandsRun = {
    written: [],
    resolved: [],
    hidesCommands: false,
  };

  function collect(into: Value[][], purpose: Purpose) {
    const line = new Line(text, { catalogue }, purpose);
    try {
      if (purpose === "written-commands") followAsWritten(script, line);
      else follow(text, line);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      line.hidesCommands = true;
    }
    found.hidesCommands ||= line.hidesCommands;
    for (const { words, program, isTask } of line.commands) {
      const [name, ...args] = words;
      if (!name) continue;
      (isTask ? found.resolved : into).push(words);
      if (program && program !== name.text)
        found.resolved.push([{ text: program }, ...args]);
      found.hidesCommands ||= isUnknownProgram(name);
    }
  }

  collect(found.written, "written-commands");
  // Without an expansion, a pipe, a redirect or an assignment, both ways find the same commands.
  if (/[$`{|<>=]/.test(text)) collect(found.resolved, "expanded-commands");
  return found;
}
