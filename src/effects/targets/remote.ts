// Judges what a host or a compute service is given to run.
// It is read like a local command, in a home folder that stands for its project.
import { posix } from "node:path";
import { exactPattern, pathPattern } from "../../input/catalogue.ts";
import { GAP } from "../../shell/value.ts";
import { shellQuoted } from "../../text/shell-quote.ts";
import { type Command, type Line, shown } from "../commands/command.ts";
import { isDisposable } from "../commands/files.ts";
import { judgeScriptOptions } from "../commands/options.ts";
import { asOnHost, namesRisk } from "../commands/tasks.ts";
import type { CallContext } from "../context.ts";
import type { OutsidePath } from "../effect.ts";
import { isSystemPath, movesToTemp } from "./folder.ts";
import { serviceOf } from "./service.ts";
import { oneWordOf, TARGETS } from "./target.ts";
import { textsOf } from "./words.ts";

export type ReadShell = (text: string, context: CallContext) => Line;

const { hosts } = TARGETS;
const ADMINISTERS = new RegExp(
  `${oneWordOf(hosts.administers).source}|${oneWordOf(hosts["administers-windows"]).source}`,
  "i",
);
const VERB = oneWordOf(hosts.verbs);
const MAX_VERB_POSITION = 4;
const WORK = pathPattern(hosts.work);
const DEPLOYS = new RegExp(`^(?:${hosts.deploys.join("|")})(?: |$)`);
const DELETES = exactPattern("programs.deleting");
const WRAPPED = exactPattern("programs.wrapped");
/** On a host, a server on localhost is a real one, and a container with a port serves others. */
const CHANGES_SERVER =
  /^(?:curl|https?|wget|xh) .*(?:\b|-X)(?:DELETE|PUT|PATCH)\b|^(?:docker|podman) .*\brun\b.* (?:-\w*[pP]|--publish|--restart)\b/s;

const HOME = "/home/user";
/** The user's name on the host is not known, so any home folder could be theirs. */
const ANY_HOME = /(?<![\w.~}/-])\/(?:root|(?:home|Users)\/[\w.-]+)(?![\w.-])/g;
const HARMS = ["gate", "destroy", "secret", "system"] as const;
const MAX_GUESSED_WORDS = 40;

/**
 * A program such as `tmux` or `srun` may run one of its words, or all the words from one on. A script
 * runs only the former, and a program that the catalogue lacks does not run the `hf` of `--model hf`.
 */
function guessedTexts(command: Command): string[] {
  const { args, words, line } = command;
  const given = args?.words.slice(args.afterSubcommands) ?? words.slice(1);
  const texts = textsOf(given.slice(0, MAX_GUESSED_WORDS)).map((text) =>
    text.replaceAll(GAP, "x"),
  );
  const isScript = command.scripts.length > 0 || command.name === "modal run";
  const starts = texts.map((text, at) => {
    const isValue = !args && /^--\w[^=]*$/.test(texts[at - 1] ?? "");
    return isScript || isValue ? "" : text;
  });
  const first = starts.findIndex((text) => line.catalogue.has(text));
  const wrapped = starts.flatMap((text, at) =>
    at === first || WRAPPED.test(text) || ADMINISTERS.test(text)
      ? texts.slice(at).map(shellQuoted).join(" ")
      : [],
  );
  return texts.filter((text) => /\s/.test(text)).concat(wrapped);
}

const administers = ({ words }: Command) =>
  ADMINISTERS.test(posix.basename(words[0]?.text ?? ""));

/**
 * A guessed text may be prose, which reads as an unknown program or not at all. A bare shell at its
 * end only keeps a terminal open.
 */
function isLikelyCommand(guess: Command): boolean {
  if (guess.args?.isShell && guess.words.length === 1 && !guess.input)
    return false;
  return !guess.has("unknown") || Boolean(guess.program) || administers(guess);
}

/** For a command whose effects are unknown: whether it cannot be read, or sounds like more than work. */
function isDoubtful(remote: Command): boolean {
  const { name, isUnlisted } = remote.toPart() ?? {};
  const [program = "", ...words] = textsOf(remote.words);
  // The subcommand of a known program, such as `send-keys`, is not judged as a script's name is.
  const named = remote.program ? words.slice(1) : [program, ...words];
  // A script's options are judged as they are in the project, where `--drop-last` is no deletion.
  const isScript = remote.scripts.length > 0;
  const judged = named.filter((word) => !isScript || !word.startsWith("-"));
  return (
    !(name || isUnlisted) ||
    namesRisk(judged.map(asOnHost)) ||
    administers(remote) ||
    remote.scripts.some(({ path }) => /^\/etc\/(?:init|rc)\.d\//.test(path)) ||
    words.slice(0, MAX_VERB_POSITION).some((word) => VERB.test(word))
  );
}

function isPlainWork(remote: Command): boolean {
  if (remote.has("unknown") && isDoubtful(remote)) return false;
  const deploys = DEPLOYS.test(remote.name ?? "");
  if ((deploys && !remote.onlyReads) || movesToTemp(remote)) return false;
  const words = textsOf(remote.args?.words ?? []);
  const own = words.slice(
    0,
    words.length - (remote.args?.rest?.words.length ?? 0),
  );
  if (CHANGES_SERVER.test([remote.program, ...own].join(" "))) return false;
  const ships = remote.has("ship") && !serviceOf(remote);
  const isSystem = ({ path }: OutsidePath) =>
    isSystemPath(path) && !WORK.test(path);
  return (
    !ships &&
    !remote.has("share") &&
    !remote.sendsOutside &&
    !remote.outsidePaths.some(isSystem)
  );
}

/** Gives the local command each harm that the texts do on the host, and says whether the rest is plain work. */
export function judgeRemote(
  command: Command,
  host: string,
  texts: string[],
  read: ReadShell,
  guesses: string[] = [],
): boolean {
  const { catalogue, protectedBranches } = command.line.context;
  const workspace = { root: HOME, home: HOME };
  const context = { catalogue, protectedBranches, workspace, isRemote: true };
  const commandsIn = (text: string) =>
    read(text.replace(ANY_HOME, HOME), context).commands;
  const stated = texts.flatMap(commandsIn);
  const guessed = stated
    .filter((one) => one.has("unknown"))
    .flatMap(guessedTexts)
    .concat(guesses)
    .flatMap(commandsIn)
    .filter(isLikelyCommand);
  const onHost = (says = "") =>
    `On ${shown(host)}: ${says.replaceAll(HOME, "~")}`;
  for (const remote of [...stated, ...guessed]) {
    const { says = {} } = remote.toPart() ?? {};
    for (const harm of HARMS.filter((one) => remote.has(one)))
      command.add(harm, onHost(says[harm === "gate" ? "system" : harm]));
    // Nothing saves a file there, as git or a checkpoint does here.
    const lost = DELETES.test(remote.program ?? "")
      ? remote.args?.operands.find((file) => !isDisposable(remote, file))
      : undefined;
    if (lost) command.add("destroy", onHost(`Deletes ${shown(lost)}`));
  }
  return [...stated, ...guessed].every(isPlainWork);
}

/** Adds what a job's own words and input plainly do on its service, as in `srun rm -r data`. */
export function readJob(command: Command, read: ReadShell): void {
  const { args, input } = command;
  const service = serviceOf(command);
  if (!args || !service) return;
  const words = args.words.slice(args.afterSubcommands);
  judgeScriptOptions(command, words);
  const given = [...(input ? [input] : []), ...args.valuesOf("--cmd")];
  const texts = textsOf(given).map((text) => text.replaceAll(GAP, "x"));
  const guesses = guessedTexts(command);
  if (!judgeRemote(command, service.name, texts, read, guesses))
    command.unreadable("Gives the job a command that may do more than work");
}
