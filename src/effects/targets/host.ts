// Reads ssh, scp, rsync and `gcloud compute ssh`: which host they reach, and what they plainly do there.
// A remote command is read like a local one, in a home folder that stands for its project.
import { posix } from "node:path";
import { exactPattern, pathPattern } from "../../input/catalogue.ts";
import { GAP, isKnown, joined, type Value } from "../../shell/value.ts";
import { shellQuoted } from "../../text/shell-quote.ts";
import { Arguments } from "../commands/arguments.ts";
import { type Command, type Line, shown } from "../commands/command.ts";
import { isDisposable } from "../commands/files.ts";
import { namesRisk } from "../commands/tasks.ts";
import type { CallContext } from "../context.ts";
import type { OutsidePath } from "../effect.ts";
import { isSystemPath, movesToTemp } from "./folder.ts";
import { serviceOf } from "./service.ts";
import {
  keysByWord,
  oneWordOf,
  TARGETS,
  type Target,
  targetOf,
} from "./target.ts";
import { type Pin, textsOf } from "./words.ts";

type ReadShell = (text: string, context: CallContext) => Line;

const { hosts } = TARGETS;
const PLAIN_SETTING = oneWordOf(hosts.settings, "i");
const FLAGS: Record<string, RegExp> = {
  ssh: oneWordOf(hosts.flags),
  scp: oneWordOf(hosts["scp-flags"]),
  rsync: oneWordOf(hosts["rsync-flags"]),
  gcloud: oneWordOf(hosts["gcloud-flags"]),
};
const KEY_OF_SETTING = keysByWord(hosts.pinned);
const ADMINISTERS = oneWordOf(hosts.administers);
const VERB = oneWordOf(hosts.verbs);
const MAX_VERB_POSITION = 4;
const WORK = pathPattern(hosts.work);
const GCLOUD_SSH = /^gcloud (?:alpha |beta )?compute (?:tpus tpu-vm )?ssh$/;
const DELETES = exactPattern("programs.deleting");

const HOME = "/home/remote";
/** Stands for a name or a number that the local shell fills in. */
const SOME_NUMBER = `\${RANDOM}`;
const HARMS = ["gate", "destroy", "secret", "system"] as const;
const REMOTE_PATH = /^([^/:]+):(.*)$/s;
const MAX_GUESSED_WORDS = 40;

const isCopy = ({ program }: Command) =>
  program === "scp" || program === "rsync";

export const reachesHost = ({ program = "", name = "" }: Command) =>
  program === "gcloud" ? GCLOUD_SSH.test(name) : Object.hasOwn(FLAGS, program);

/** How it connects. Undefined if an option could run a program, open a tunnel or lead to another host. */
function connectionOf(command: Command, args: Arguments): Pin[] | undefined {
  const pins = args.options.map(({ name, value }): Pin[] | undefined => {
    const text = value?.text ?? "";
    if (name === "--rsh") return connectionThrough(command, text);
    if (name === "--identity") return [];
    const [setting = "", ...rest] =
      name === "--option" ? text.toLowerCase().split(/[=\s]+/) : [name, text];
    const key = KEY_OF_SETTING.get(setting);
    if (key) return [[key, rest.join(" ")]];
    const isPlain =
      name === "--option"
        ? PLAIN_SETTING.test(setting) ||
          `${setting} ${rest}` === "userknownhostsfile /dev/null"
        : FLAGS[args.program]?.test(name);
    return isPlain ? [] : undefined;
  });
  return pins.every((one) => one !== undefined) ? pins.flat() : undefined;
}

/** For `rsync -e "ssh -p 2222"`. */
function connectionThrough(command: Command, text: string) {
  const [program, ...words] = text.trim().split(/\s+/);
  const entry = command.line.catalogue.get("ssh");
  if (program !== "ssh" || !entry || /["'\\\0]/.test(text)) return undefined;
  const values = words.map((word) => ({ text: word }));
  const args = new Arguments(program, entry, values);
  return args.operands.length === 0 ? connectionOf(command, args) : undefined;
}

/** After the first word of the remote command, an option is no longer ssh's own. */
function splitSsh(args: Arguments) {
  const [host, first] = args.operands;
  if (args.program === "gcloud") {
    const remote = args.valuesOf("--command").slice(-1);
    return { own: args, host: first ? undefined : host?.text, remote };
  }
  const at = first ? args.words.indexOf(first) : args.words.length;
  const own = new Arguments("ssh", args.entry, args.words.slice(0, at));
  return { own, host: host?.text, remote: args.words.slice(at) };
}

/** The text that the host's shell gets. Undefined if it cannot be seen. */
function remoteText(words: Value[], input: Value | undefined) {
  const script = words.length > 0 ? joined(words) : input;
  if (!script || (script.isArbitrary && !isKnown(script))) return undefined;
  // A grant for a host covers any script there, so where it finds its programs does not matter.
  const text = script.text
    .replaceAll(GAP, SOME_NUMBER)
    .replace(/\b(?=(?:LD_LIBRARY_)?PATH=)/g, "_");
  if (!input || script === input) return text;
  const given = isKnown(input) ? shellQuoted(input.text) : '"$INPUT"';
  return `{ ${text}\n} <<< ${given}`;
}

/** What a copy does on the host, as the local command that would do the same. */
function copyText(args: Arguments): string {
  const target = args.operands.at(-1);
  const commands = args.operands.flatMap((word) => {
    const path = REMOTE_PATH.exec(word.text)?.[2];
    if (path === undefined) return [];
    // The host's shell expands the path, so it is not quoted.
    const there = path || ".";
    if (word !== target) return `cat ${there}`;
    const names = args.operands.slice(0, -1).map(({ text }) => {
      const name = posix.basename(text.replace(REMOTE_PATH, "$2"));
      return shellQuoted(`/tmp/${name.replaceAll(GAP, "x")}`);
    });
    const wipes = args.has("--delete") ? `; rm -r ${there}` : "";
    return `cp ${names.join(" ")} ${there}${wipes}`;
  });
  return commands.join("\n");
}

/** A program such as `tmux` or `screen` may run one of its words, or all the words from one on. */
function guessedTexts({ words, line }: Command): string[] {
  const texts = textsOf(words.slice(1, MAX_GUESSED_WORDS)).map((text) =>
    text.replaceAll(GAP, "x"),
  );
  const start = texts.findIndex((text) => line.catalogue.has(text));
  const wrapped =
    start < 0 ? [] : texts.slice(start).map(shellQuoted).join(" ");
  return texts.filter((text) => /\s/.test(text)).concat(wrapped);
}

/** For a command whose effects are unknown: whether it cannot be read, or sounds like more than work. */
function isDoubtful(remote: Command): boolean {
  const { name, isUnlisted } = remote.toPart() ?? {};
  const [program = "", ...words] = textsOf(remote.words);
  // The subcommand of a known program, such as `send-keys`, is not judged as a script's name is.
  const named = remote.program ? words.slice(1) : [program, ...words];
  return (
    !(name || isUnlisted) ||
    namesRisk(named) ||
    ADMINISTERS.test(posix.basename(program)) ||
    words.slice(0, MAX_VERB_POSITION).some((word) => VERB.test(word))
  );
}

function isPlainWork(remote: Command): boolean {
  if (remote.has("unknown") && isDoubtful(remote)) return false;
  const deploys = hosts.deploys.some((one) =>
    `${remote.name} `.startsWith(`${one} `),
  );
  if ((deploys && !remote.onlyReads) || movesToTemp(remote)) return false;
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

/** Gives the local command each harm that the text does on the host, and says whether the rest is plain work. */
function judgeRemote(
  command: Command,
  host: string,
  text: string,
  read: ReadShell,
): boolean {
  const { catalogue, protectedBranches } = command.line.context;
  const workspace = { root: HOME, home: HOME };
  const commandsIn = (one: string) =>
    read(one, { catalogue, protectedBranches, workspace }).commands;
  const stated = commandsIn(text);
  const guessed = stated
    .filter((one) => one.has("unknown"))
    .flatMap(guessedTexts)
    .flatMap(commandsIn)
    // Such a word may be prose, which reads as an unknown program or not at all.
    .filter((one) => !one.has("unknown") || one.program);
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

/** Adds what the command does on its host. Returns the host if all of that is plain work. */
export function readHost(
  command: Command,
  read: ReadShell,
): Target | undefined {
  const { args, input } = command;
  if (!args) return undefined;
  const ssh = isCopy(command) ? undefined : splitSsh(args);
  const named = textsOf(args.operands).map((one) => REMOTE_PATH.exec(one)?.[1]);
  const [host, second] = ssh ? [ssh.host] : new Set(named.filter(Boolean));
  const connection = connectionOf(command, ssh?.own ?? args);
  if (
    args.valuesOf("--rsh").some(({ text }) => !connectionThrough(command, text))
  )
    command.add("unknown", "Copies through another program");
  if (!host) return undefined;
  const text = ssh ? remoteText(ssh.remote, input) : copyText(args);
  const isPlain =
    text !== undefined &&
    !text.includes(GAP) &&
    judgeRemote(command, host, text, read);
  const hidesOption = !ssh && args.mayHideOption;
  if (!isPlain || !connection || second || hidesOption) return undefined;
  return targetOf([["host", host], ...connection]);
}

/** The absolute paths of the local files that a copy sends. */
export function filesSent(command: Command): string[] {
  const sources = isCopy(command) && command.args?.operands.slice(0, -1);
  return textsOf(sources || [])
    .filter((text) => !REMOTE_PATH.test(text))
    .map((text) => command.pathOf(text));
}
