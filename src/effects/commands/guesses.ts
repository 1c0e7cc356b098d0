// The catalogue does not list every option of every wrapper, so it can take an option's value for the command.
// An ask or a block pattern must not miss the real command, so for patterns the other readings are followed too.

import { ANYTHING, isOption, joined, type Value } from "../../shell/value.ts";
import { possibleStarts } from "../../shell/written.ts";
import { isCommandRole, own } from "../catalogue/entry.ts";
import type { Arguments } from "./arguments.ts";
import type { Command } from "./command.ts";
import { FIND_ACTION } from "./readers/find.ts";
import { STANDARD_INPUT } from "./scripts.ts";

/** A shell takes `+c` as it does `-c`. */
const COMMAND_FLAG = /^[-+](?=.*c)[a-z]+$|^--command$/;
/** Shell text that is attached to an option, as in `env -S"rm x"`. */
const ATTACHED_TEXT = /^(?:--[\w-]+=|-[a-z]*?[cS])(?=.*\s)/s;

const isPipe = ({ text }: Value) => /^(?:<\(|\/dev\/fd)/.test(text);

function guessShellText(command: Command, args: Arguments): void {
  const { words, operands, roles, rest } = args;
  const flag = words.findIndex(({ text }) => COMMAND_FLAG.test(text));
  // The catalogue has already accounted for these words.
  const handled = new Set(args.options.map(({ value }) => value));
  if (roles?.roles[0] === "shell") handled.add(operands[0]);
  for (const word of flag < 0 ? [] : words.slice(flag + 1)) {
    if (!isOption(word) && !handled.has(word)) command.runsShell(word);
  }
  if (flag >= 0 || args.has("-c", "-n")) return;
  const { input, line } = command;
  const [file] = rest?.words ?? [];
  // With no file to run, a shell runs whatever is piped or typed into it.
  const runsInput =
    !file ||
    STANDARD_INPUT.test(file.text) ||
    args.has("-s") ||
    words.some(({ text }) => text === "/dev/stdin");
  const isHidden = runsInput ? !input : file.isUnexpanded || words.some(isPipe);
  if (isHidden) line.hidesCommands = true;
  // What looks like a file could be an option's value, so a here-document counts as commands all the same.
  if (input && line.purpose === "written-commands") command.runsShell(input);
}

function guessWrapped(command: Command, args: Arguments): void {
  const { entry, rest, subcommands } = args;
  const { roles = [], repeats = Infinity } = args.roles ?? {};
  const role = roles.find(isCommandRole);
  if (!role || repeats < roles.indexOf(role)) return;
  const words = args.words.slice(args.afterSubcommands);
  // Programs such as `docker run` take many values, which would often pass for a command that cannot be read.
  const trustsOptions = role !== "command" || subcommands.length > 0;
  for (const at of possibleStarts(words, roles.indexOf(role))) {
    const isValue = own(entry.options, words[at - 1]?.text ?? "")?.value;
    if (trustsOptions && isValue) continue;
    const guess = words.slice(at);
    if (entry.reader === "xargs") command.runs([...guess, ANYTHING]);
    else if (guess[0] === rest?.words[0]) continue;
    else if (entry.reader === "joined-words") command.runsShell(joined(guess));
    else command.runs(guess, role);
  }
}

export function guessCommands(command: Command, args: Arguments): void {
  const { program, entry, words } = args;
  guessWrapped(command, args);
  if (args.isShell) guessShellText(command, args);
  for (const word of args.isShell || program === "env" ? words : []) {
    const text = word.text.replace(ATTACHED_TEXT, "");
    if (text !== word.text) command.runsShell({ ...word, text });
  }
  if ((program === "source" || program === ".") && words.some(isPipe)) {
    command.line.hidesCommands = true;
  }
  // The reader for `find` replaces `{}`, but a pattern may have it as it is written.
  for (const [at, { text }] of entry.reader === "find" ? words.entries() : []) {
    if (FIND_ACTION.test(text)) command.runs(words.slice(at + 1));
  }
}
