// Names the action of each command of a line, and its target. Only a call that is asked needs this.
import type { ScriptFile } from "../../calls/plan.ts";
import { GAP, type Value } from "../../shell/value.ts";
import { isCommandRole } from "../catalogue/entry.ts";
import type { Command } from "../commands/command.ts";
import type { CallContext } from "../context.ts";
import type { Part } from "../effect.ts";
import { readLine } from "../effects.ts";
import { isWithin } from "../place.ts";
import { foldersWorkedIn } from "./folder.ts";
import { installAction } from "./packages.ts";
import { forgeAction, plainPush } from "./repository.ts";
import { serviceOf } from "./service.ts";
import { ACTIONS, type Action, targetOf } from "./target.ts";
import {
  namedTargets,
  type Pin,
  patternOf,
  serversIn,
  spelled,
  switchesIn,
  textsOf,
  variablesIn,
} from "./words.ts";

const SCRIPT = /^[^-].*\.(?:py|sh|slurm|sbatch)(?:::.*)?$/;

export interface TargetedPart extends Part {
  /** Absent if what it acts on cannot be told. */
  action?: Action;
  /** The other checkouts that it works in, if those are all that it touches outside the project. */
  folders?: string[];
}

/** Its arguments, without its subcommands and without a command that it goes on to run. */
function ownWords({ args, words }: Command): Value[] {
  if (!args) return words.slice(1);
  const wrapped = isCommandRole(args.rest?.role) ? args.rest?.words : [];
  const subcommands = [...args.subcommands];
  return args.words
    .slice(0, args.words.length - (wrapped?.length ?? 0))
    .filter(({ text }) => !(text === subcommands[0] && subcommands.shift()));
}

/** For any other program of the catalogue: what its options, its addresses and its `host` name. */
function namedAction(command: Command, name: string): Action {
  const { pins, rest } = namedTargets(command, ownWords(command));
  const hosts = command.servers.map(({ text }): Pin => ["host", text]);
  const switches = switchesIn(rest);
  const servers = hosts.length > 0 ? hosts : serversIn(rest);
  return { name, target: targetOf([...pins, ...servers, ...switches]) };
}

function exactAction({ words }: Command): Action {
  return { name: spelled(textsOf(words)) ?? GAP, target: {} };
}

/** The words after a job's script are the script's own. What it sends from outside the project must stay the same. */
function jobAction(command: Command, service: string): Action {
  const words = ownWords(command);
  const takesScript = /^(?:modal run|sbatch|srun)$/.test(command.name ?? "");
  const script = takesScript
    ? words.find(({ text }) => SCRIPT.test(text))
    : undefined;
  const before = script ? words.slice(0, words.indexOf(script)) : words;
  const isSent =
    command.program === "modal" &&
    script &&
    command.isIn("outside", script.text);
  const sent = isSent ? script : command.outsideFile;
  const target = targetOf([
    ["service", service],
    ...namedTargets(command, before).pins,
    ["source", sent && command.pathOf(sent.text)],
  ]);
  return { name: ACTIONS.service, target, reach: "service" };
}

function actionByKind(command: Command, part: Part): Action | undefined {
  const { args, host, program } = command;
  if (host) return { name: ACTIONS.host, target: host, reach: "host" };
  const service = serviceOf(command);
  if (service && !command.has("unknown"))
    return jobAction(command, service.name);
  if (command.has("unknown") || /^(?:ssh|scp|rsync)$/.test(program ?? "")) {
    if (!part.words) return undefined;
    if (!command.has("unknown")) return exactAction(command);
    return { name: patternOf(textsOf(command.words)), target: {} };
  }
  if (command.has("install")) return installAction(command, ownWords(command));
  if (args && command.name === "git push")
    return plainPush(command, args) ?? exactAction(command);
  if (args && (program === "gh" || program === "glab"))
    return forgeAction(command, args);
  return namedAction(command, part.name ?? GAP);
}

/** Undefined if any of it is only known when the command runs. */
export function actionOf(command: Command): Action | undefined {
  const part = command.toPart();
  const action = part?.name && !part.touchesGate && actionByKind(command, part);
  if (!action) return undefined;
  const { outsidePaths, line } = command;
  // A path that is in no checkout must stay the same.
  const paths = foldersWorkedIn(command) ? [] : outsidePaths;
  const target = targetOf([
    ...Object.entries(action.target),
    ...paths.map(({ path }): Pin => ["path", path]),
    ...variablesIn(line, command.has("unknown")),
  ]);
  const texts = [action.name, ...Object.values(target)];
  if (texts.some((text) => text.includes(GAP))) return undefined;
  const reach = paths.length > 0 ? undefined : action.reach;
  return { ...action, target, reach };
}

/** Under a grant for its checkout, a script is the project's own code. */
function runsScriptOf(
  { scripts }: Command,
  part: Part,
  folders: string[] = [],
) {
  const isInside = ({ path }: ScriptFile) =>
    folders.some((folder) => isWithin(path, folder));
  return part.isUnlisted && scripts.length > 0 && scripts.every(isInside);
}

/** Like `effectsOf`, but with targets, and so with a part for each command, however alike two are. */
export function targetedParts(
  text: string,
  context: CallContext,
): TargetedPart[] {
  const { line, parts, isWhole } = readLine(text, context);
  if (!isWhole) return parts.map((one) => ({ ...one, name: undefined }));
  return line.commands.flatMap((command) => {
    const part = command.toPart();
    if (!part) return [];
    const folders = foldersWorkedIn(command);
    const effects = runsScriptOf(command, part, folders)
      ? part.effects.map((one) => (one === "unknown" ? "run" : one))
      : part.effects;
    let action: Action | undefined;
    return {
      ...part,
      effects,
      folders,
      // Most commands of a line are allowed, and nobody asks for their action.
      get action() {
        action ??= actionOf(command);
        return action;
      },
    };
  });
}
