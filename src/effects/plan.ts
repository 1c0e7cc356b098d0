// Works out a shell command's plan from the same reading that gives its effects.
import { posix } from "node:path";
import { maskText } from "../calls/masking.ts";
import type {
  DelegatedCommand,
  Level,
  Plan,
  ScriptFile,
} from "../calls/plan.ts";
import { splitWords } from "../input/catalogue.ts";
import { innermost } from "../input/paths.ts";
import { isKnown } from "../shell/value.ts";
import type { Command, Line } from "./commands/command.ts";
import { BUILD_OUTPUT } from "./commands/files.ts";
import { processSearchOf } from "./commands/readers/kill.ts";
import type { CallContext } from "./context.ts";
import { type Effect, EVERYDAY_EFFECTS } from "./effect.ts";
import { readLine } from "./effects.ts";
import { rootOf } from "./place.ts";
import { plannedPushes } from "./pushes.ts";
import { SANDBOX } from "./sandbox-rules.ts";
import { actionOf } from "./targets/action.ts";
import { foldersWorkedIn } from "./targets/folder.ts";
import { filesSent } from "./targets/host.ts";
import { serviceOf } from "./targets/service.ts";

const MAX_LOSSES = 200;
const MAX_ELSEWHERE = 100;

const { delegated } = SANDBOX;
const DELEGATED = splitWords(delegated.programs);
const DELEGATED_GIT = splitWords(delegated.git);
const CHECKING_OUT_GIT = splitWords(delegated["git-checkout"]);
const SIGNING_GIT = splitWords(delegated["git-signing"]);
const LOADS_FILE = splitWords(delegated.unless);
const PLAIN = splitWords(SANDBOX["plain-programs"]);
const PRIVILEGED = splitWords(SANDBOX.privileged);
const TASK_FILES = new Map(
  Object.entries(SANDBOX["task-files"]).flatMap(([runners, files]) =>
    splitWords(runners).map((runner) => [runner, splitWords(files)] as const),
  ),
);

const UNSEEN: Effect[] = ["run", "install", "unknown"];
const OUTWARD: Effect[] = ["share", "ship", "outside", "secret", "system"];

const hasAny = (command: Command, effects: Effect[]) =>
  effects.some((effect) => command.has(effect));

/** Work in another checkout stays in the sandbox, which opens that folder. */
const isOutward = (command: Command) =>
  OUTWARD.some(
    (effect) =>
      command.has(effect) &&
      !(effect === "outside" && foldersWorkedIn(command)),
  );

/** A job's program runs the project's code on this machine too, unless it is one of the delegated. */
const startsJob = (command: Command) =>
  serviceOf(command) !== undefined &&
  !DELEGATED.includes(command.program ?? "");

function levelOf(command: Command, signsCommits: boolean): Level {
  const [program = "", subcommand = ""] = command.name?.split(" ") ?? [];
  const isGit = program === "git" && !command.onlyReads;
  const inGit = (list: string[]) => isGit && list.includes(subcommand);
  const needsCredentials =
    DELEGATED.includes(program) ||
    inGit(DELEGATED_GIT) ||
    (signsCommits && inGit(SIGNING_GIT));
  // A password from sshpass would not reach an ssh that runs beside the sandbox.
  const hasPassword =
    command.host &&
    command.line.commands.some((one) => one.program === "sshpass");
  // A copy from a host could bring anything, so it writes no more than an unasked command does.
  if (command.host && !hasPassword) return "credentials";
  // It is unasked only if a rule or a grant allows such effects.
  if (needsCredentials) return isOutward(command) ? "open" : "credentials";
  return inGit(CHECKING_OUT_GIT) ? "checkout" : "closed";
}

function asDelegated(
  command: Command,
  level: Level,
): DelegatedCommand | undefined {
  if (level === "closed") return undefined;
  const { name, effects = [] } = command.toPart() ?? {};
  const words = command.words.map(({ text }) => text);
  const loadsFile =
    !command.host &&
    words.some((word) => LOADS_FILE.includes(word.replace(/=.*/s, "")));
  if (!name || loadsFile || hasAny(command, UNSEEN)) return undefined;
  // A redirect is the shell's doing, so the program is the same with or without its `edit`.
  const beyond = effects.filter((one) => !EVERYDAY_EFFECTS.includes(one));
  const { host, input } = command;
  // The shell expands `~` and globs in a copy's words, so for a host only the target is pinned.
  const isPinned = beyond.length > 0 && !host && command.words.every(isKnown);
  const isShared = hasAny(command, ["share", "ship"]);
  return {
    name,
    effects: beyond,
    words: isPinned ? words.slice(1) : undefined,
    target: isShared ? actionOf(command)?.target : undefined,
    host: host && {
      sends: filesSent(command),
      takesInput: input !== undefined,
    },
    level,
  };
}

function scriptsOf(command: Command): ScriptFile[] {
  const files = TASK_FILES.get(command.program ?? "") ?? [];
  if (files.length === 0 || command.onlyReads) return command.scripts;
  // `npm test` names its task as a subcommand, and `npm run test` as an operand.
  const tasks = command.words.slice(1).map(({ text }) => text);
  const { cwd } = command.location;
  const defining = files.map((file) => ({
    path: posix.join(cwd, file),
    tasks,
  }));
  return [...command.scripts, ...defining];
}

/** Those of the other checkouts in which a command that changes something works, or names a path. */
function changedFoldersOf({ commands, losses, context }: Line): string[] {
  const folders = context.workspace?.worktrees ?? [];
  if (folders.length === 0) return [];
  const named = commands
    .filter((one) => one.toPart() && !one.onlyReads)
    .flatMap((one) => [
      one.location.cwd,
      ...one.words.map(({ text }) => one.pathOf(text)),
    ]);
  const paths = [...named, ...losses.map(({ path }) => path)];
  const around = paths.map((path) =>
    innermost([rootOf(context) ?? "/", ...folders], path),
  );
  return folders.filter((folder) => around.includes(folder));
}

/** What it changes outside the project, and the folders from which it pushes or posts. */
function pathsElsewhere(commands: Command[]): string[] {
  const paths = commands.flatMap((one) => [
    ...one.outsidePaths.map(({ path }) => path),
    ...(hasAny(one, ["share", "ship"]) ? [one.location.cwd] : []),
  ]);
  const known = paths.filter((text) => isKnown({ text }));
  return [...new Set(known)].slice(0, MAX_ELSEWHERE);
}

export function planOf(
  text: string,
  context: CallContext,
  signsCommits = false,
): Plan {
  const { line, parts } = readLine(text, context);
  const commands = line.commands.filter((one) => one.toPart());
  const handedOut = new Map(
    commands.map((one) => [one, asDelegated(one, levelOf(one, signsCommits))]),
  );
  const rest = commands.filter((one) => !handedOut.get(one));
  const isPlain = (one: Command) =>
    !startsJob(one) &&
    (one.onlyReads || isOutward(one) || PLAIN.includes(one.program ?? ""));
  const effects = parts.flatMap((part) => part.effects);
  const runsUnseenCode =
    effects.some((effect) => UNSEEN.includes(effect)) || !rest.every(isPlain);
  const privileged = line.commands.filter(
    (one) => PRIVILEGED.includes(one.program ?? "") && !one.onlyReads,
  );
  const granted = [
    ...new Set(commands.flatMap((one) => foldersWorkedIn(one) ?? [])),
  ];
  const { checkouts = [] } = context.workspace ?? {};
  return {
    maskedCommand: maskText(text),
    changesWorkspace: effects.some((effect) => effect !== "read"),
    changedFolders: [
      ...changedFoldersOf(line),
      ...granted.filter((one) => checkouts.includes(one)),
    ],
    granted,
    elsewhere: pathsElsewhere(commands),
    needs: commands.flatMap((one) => serviceOf(one)?.needs ?? []),
    losses: line.losses.slice(0, MAX_LOSSES),
    buildOutput: BUILD_OUTPUT.source,
    scripts: line.commands.flatMap(scriptsOf),
    commands: line.commands.map(({ words }) => words.map((one) => one.text)),
    runsUnseenCode,
    isOutward:
      !runsUnseenCode && rest.some(isOutward) && privileged.every(isOutward),
    isPrivileged: privileged.length > 0,
    delegated: [...handedOut.values()].filter((one) => one !== undefined),
    pushes: plannedPushes(line),
    notes: [...line.changedNotes],
    processSearches: line.commands.flatMap((one) => processSearchOf(one) ?? []),
  };
}
