// Judges what a program of the catalogue does with the arguments that it is given.
import { exactPattern } from "../../input/catalogue.ts";
import { isKnown, joined, type Value } from "../../shell/value.ts";
import {
  type Change,
  type Entry,
  isCommandRole,
  type Role,
} from "../catalogue/entry.ts";
import type { EffectOrGate } from "../effect.ts";
import { Arguments, itemsFitting, roleAt } from "./arguments.ts";
import { runsCode } from "./code.ts";
import { type Command, shown } from "./command.ts";
import {
  locationAfterCd,
  mayRead,
  reads,
  removes,
  sends,
  wipes,
  worksHere,
  writes,
} from "./files.ts";
import { guessCommands } from "./guesses.ts";
import {
  carriesLocalData,
  fetches,
  isThisMachine,
  shownHost,
} from "./network.ts";
import { judgeUnlistedOptions, mayBeSwitchedOff } from "./options.ts";
import { runsSql } from "./readers/database.ts";
import { READER_BY_NAME } from "./readers/index.ts";
import { checkListening } from "./readers/server.ts";
import { runsScript } from "./scripts.ts";
import {
  judgeArguments,
  judgeName,
  judgeTaskOperand,
  runsUnlisted,
} from "./tasks.ts";
import { checkEnvironmentFile } from "./variables.ts";

/** An operand or an option's value, with what the program does with it. */
interface Use {
  role: Role | undefined;
  word: Value;
}

const EXTENSIBLE = exactPattern("programs.extensible");
/** With only these options, a shell or a database client still opens a prompt. */
const KEEPS_PROMPT = /^-(?:[ilsuqex]+|-(?:login|interactive|norc|noprofile))$/;

type Judge = (command: Command, word: Value) => void;

/** The roles that are missing here concern the command as a whole, and `judgeProgram` handles them. */
const BY_ROLE: Partial<Record<Role, Judge>> = {
  reads,
  writes,
  removes,
  wipes,
  sends,
  url: fetches,
  script: (command, word) => runsScript(command, word, [], command.name),
  task: judgeTaskOperand,
  sql: runsSql,
  shell: (command, word) => command.runsShell(word),
  code: runsCode,
};

function asksForHelp({ words, options, operands, rest, entry }: Arguments) {
  // In `python -c CODE --help`, the code runs and is given the option.
  const roles = options.map(({ option }) => option?.value);
  if (roles.includes("code") || roles.includes("shell")) return false;
  if (operands.length > 0 || rest) return false;
  const unlisted = options.filter(({ option }) => !option);
  if (unlisted.some(({ name }) => name === "--help")) return true;
  if (words.length !== 1 || options[0]?.option) return false;
  const only = words[0]?.text ?? "";
  if (only === "--version") return true;
  // For a shell, `-v` and `-h` are settings, and it goes on to run its input.
  if (entry.input === "shell") return false;
  const hasNoEffect = !entry.effect || entry.effect.includes("unknown");
  return hasNoEffect && /^-(?:[vVh]|version)$/.test(only);
}

function changesIn(args: Arguments): Change[] {
  const { entry, operands, options, rest } = args;
  const changes = itemsFitting(entry.when, operands);
  for (const given of options) {
    const { option, value } = given;
    if (!option) continue;
    const mayBeOff = option.instead && mayBeSwitchedOff(given, args);
    changes.push(mayBeOff ? { ...option, instead: undefined } : option);
    if (value) changes.push(...itemsFitting(option.when, [value]));
  }
  const isBare = operands.length === 0 && !rest;
  if (isBare && entry.bare && !changes.some((one) => one.instead)) {
    changes.push(entry.bare);
  }
  return changes;
}

function usesIn(args: Arguments, changes: Change[]): Use[] {
  const { options, operands } = args;
  const changed = changes.findLast((one) => one.operands)?.operands;
  const roles =
    args.roles?.roles[0] === "shell" ? args.roles : (changed ?? args.roles);
  return [
    ...options.flatMap(({ option, value }) =>
      value ? { role: option?.value, word: value } : [],
    ),
    ...operands.map((word, at) => ({
      role: roles && roleAt(roles, at, operands.length),
      word,
    })),
  ];
}

/** Replaces `{1}` and `{operands}` in a description from the catalogue. */
function filledIn(says: string | undefined, { operands, rest }: Arguments) {
  const words = rest ? [...operands, ...rest.words] : operands;
  return says
    ?.replace(/\{(\d|operands)\}/g, (_, key) =>
      shown(key === "operands" ? joined(words) : (words[key - 1] ?? "")),
    )
    .trim();
}

function judgeUnlistedUse(command: Command, args: Arguments): void {
  const [first] = args.operands;
  if (first && !isKnown(first)) {
    command.unreadable(
      `Runs ${command.name} with a word that is only known when it runs`,
    );
    return;
  }
  if (first && args.entry.commands) command.name += ` ${shown(first)}`;
  const says = `Runs ${command.name}, which is not in the catalogue`;
  const onlyAsksForHelp =
    args.words.at(-1)?.text === "--help" &&
    args.options.length === 1 &&
    args.dashes === undefined;
  if (EXTENSIBLE.test(args.program) || onlyAsksForHelp)
    runsUnlisted(command, says);
  else command.add("unknown", says);
  judgeArguments(command, args.words);
}

/** Adds the effects that the catalogue states outright, and returns them. */
function addStatedEffects(
  command: Command,
  args: Arguments,
  changes: Change[],
) {
  const { entry, roles, rest } = args;
  const stated: EffectOrGate[] = [];
  const add = (effects: EffectOrGate[] = [], says?: string) => {
    for (const effect of effects) command.add(effect, filledIn(says, args));
    stated.push(...effects);
  };
  for (const { effect, instead, says } of changes) {
    add(effect, says ?? entry.says);
    add(instead, says);
  }
  if (changes.some((change) => change.instead)) return stated;
  add(entry.effect, entry.says);
  const hasReader = entry.reader && !entry.commands;
  const isDescribed = entry.effect || entry.input || hasReader || roles || rest;
  if (!isDescribed) judgeUnlistedUse(command, args);
  return stated;
}

/** Some agents can type into a program that waits for commands, and no hook sees what they type. */
function opensPrompt({ entry, options, operands }: Arguments): boolean {
  const takesSql = entry.input === "sql" || entry.reader === "sqlite";
  if (!entry.input && !takesSql) return false;
  const [first] = operands;
  const hasWork = takesSql ? operands.length > 1 : first && first.text !== "-";
  return !hasWork && options.every(({ name }) => KEEPS_PROMPT.test(name));
}

/** For a program that reads its code from standard input, since no argument gives it any. */
function judgeInput(command: Command, args: Arguments, changes: Change[]) {
  const role = args.entry.input;
  if (!command.input && opensPrompt(args)) {
    command.unreadable(
      `Opens ${command.name}, to run what is typed into it later`,
    );
  }
  if (!command.input || !role || changes.some((one) => one.instead)) return;
  if (role === "shell") command.runsShell(command.input, args.operands);
  else BY_ROLE[role]?.(command, command.input);
}

function judgeRest(command: Command, { rest, program, entry }: Arguments) {
  const [first, ...others] = rest?.words ?? [];
  // xargs adds words to its command, so its reader runs that.
  if (!rest || !first || entry.reader === "xargs") return;
  if (isCommandRole(rest.role)) command.runs(rest.words, rest.role);
  else runsScript(command, first, others, program);
}

function hasDangerousOption({ options = {} }: Entry): boolean {
  return Object.values(options)
    .flatMap(({ effect = [], instead = [] }) => [...effect, ...instead])
    .some((effect) => effect === "ship" || effect === "destroy");
}

/** Checks whether a command that fetches or shares also sends data out. */
function checkLeaks(command: Command, words: Value[], uses: Use[]): void {
  const url = words.find(
    (word) => carriesLocalData(word) && word.text.includes("://"),
  );
  if (url && command.has("fetch")) {
    command.add("outside", `Sends local data to ${shownHost(url)}`);
  }
  for (const { role, word } of command.has("share") ? uses : []) {
    if (role !== "reads" || !command.isIn("outside", word.text)) continue;
    command.add("outside", `Posts ${shown(word)}, from outside the project`);
  }
}

/** Any program that runs the project's code may be told which variables to load, and where to listen. */
function checkSettings(command: Command, args: Arguments): void {
  const { words, rest, entry } = args;
  const isClient = entry.reader === "curl" || args.roles?.roles[0] === "url";
  if (isClient || !(rest || command.has("run"))) return;
  // What follows a wrapper is judged as a command of its own.
  const own = words.slice(0, words.length - (rest?.words.length ?? 0));
  for (const word of own) checkEnvironmentFile(command, word);
  checkListening(command, own);
}

export function judgeProgram(
  command: Command,
  { program, entry: top }: { program: string; entry: Entry },
  words: Value[],
): void {
  const args = new Arguments(program, top, words);
  const { entry, operands } = args;
  const subcommands = args.subcommands.map((one) =>
    /^[a-z:-]{1,24}$/.test(one) ? one : shown(one),
  );
  command.program = program;
  command.args = args;
  command.name = [program, ...subcommands].join(" ");
  if (asksForHelp(args)) {
    command.add("read");
    return;
  }
  const changes = changesIn(args);
  const uses = usesIn(args, changes);
  const wordsUsedAs = (role: Role | undefined) =>
    uses.filter((use) => use.role === role).map((use) => use.word);

  for (const folder of wordsUsedAs("folder")) {
    command.location = locationAfterCd(folder, command.location, command.line);
  }
  command.servers = wordsUsedAs("host");
  const server = command.servers.find((host) => !isThisMachine(host));
  const remote = entry.remote ?? top.remote;
  if (server && remote) {
    const says = remote.says ?? `Acts on ${shownHost(server)}`;
    changes.push({ ...remote, says });
  }

  const stated = addStatedEffects(command, args, changes);
  for (const { role, word } of uses) {
    // In `sh -c TEXT NAME ARG…`, the words after the name become $1, $2 and so on.
    if (role === "shell" && word === operands[0])
      command.runsShell(word, operands.slice(2));
    else (role ? BY_ROLE[role] : mayRead)?.(command, word);
  }
  for (const word of args.skipped) judgeName(command, word.text);
  if (!args.rest && wordsUsedAs(entry.input).length === 0) {
    judgeInput(command, args, changes);
  }
  for (const name of new Set([top.reader, entry.reader])) {
    if (name) READER_BY_NAME[name](command, args);
  }
  judgeRest(command, args);
  if (command.line.purpose !== "effects") guessCommands(command, args);

  if (args.mayHideOption && hasDangerousOption(entry)) {
    command.unreadable(
      `Gives ${command.name} a word that is only known when it runs`,
    );
  }
  checkLeaks(command, words, uses);
  checkSettings(command, args);
  const runsTask = wordsUsedAs("task").length > 0;
  if (runsTask || stated.includes("edit") || stated.includes("run")) {
    worksHere(command);
  }
  const isWrapper = args.rest || wordsUsedAs("shell").length > 0;
  if (!isWrapper) command.add("read");
  if (command.line.purpose === "effects") judgeUnlistedOptions(command, args);
}
