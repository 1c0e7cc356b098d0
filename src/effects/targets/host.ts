// Reads ssh, scp and rsync: which host they reach, and what they plainly do there.
// A remote command is read like a local one, in a home folder that stands for its project.
import { posix } from "node:path";
import { exactPattern } from "../../input/catalogue.ts";
import { GAP, isKnown, joined, type Value } from "../../shell/value.ts";
import { shellQuoted } from "../../text/shell-quote.ts";
import { Arguments } from "../commands/arguments.ts";
import { type Command, type Line, shown } from "../commands/command.ts";
import { isDisposable } from "../commands/files.ts";
import { namesRisk } from "../commands/tasks.ts";
import type { CallContext } from "../context.ts";
import { isSystemPath } from "./folder.ts";
import { oneWordOf, TARGETS, type Target, targetOf } from "./target.ts";
import { type Pin, textsOf } from "./words.ts";

type ReadShell = (text: string, context: CallContext) => Line;

const { hosts } = TARGETS;
const PLAIN_SETTING = oneWordOf(hosts.settings, "i");
const FLAGS: Record<string, RegExp> = {
  ssh: oneWordOf(hosts.flags),
  scp: oneWordOf(hosts["scp-flags"]),
  rsync: oneWordOf(hosts["rsync-flags"]),
};
const DELETES = exactPattern("programs.deleting");

const HOME = "/home/remote";
/** Stands for a name or a number that the local shell fills in. */
const SOME_NUMBER = `\${RANDOM}`;
const HARMS = ["gate", "destroy", "secret", "system"] as const;
const REMOTE_PATH = /^([^/:]+):(.*)$/s;
const MAX_GUESSED_WORDS = 40;

export const reachesHost = ({ program = "" }: Command) =>
  Object.hasOwn(FLAGS, program);

/** How it connects. Undefined if an option could run a program, open a tunnel or lead to another host. */
function connectionOf(command: Command, args: Arguments): Pin[] | undefined {
  const pins = args.options.map(({ name, value }): Pin[] | undefined => {
    const text = value?.text ?? "";
    if (name === "--rsh") return connectionThrough(command, text);
    if (name === "--port") return [["port", text]];
    if (name === "--login") return [["user", text]];
    if (name === "--jump") return [["through", text]];
    if (name === "--identity") return [];
    if (name !== "--option")
      return FLAGS[args.program]?.test(name) ? [] : undefined;
    const [setting = "", ...rest] = text.split(/[=\s]+/);
    const forgetsHost = `${setting} ${rest}` === "UserKnownHostsFile /dev/null";
    return PLAIN_SETTING.test(setting) || forgetsHost ? [] : undefined;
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

function isPlainWork(remote: Command): boolean {
  const part = remote.toPart();
  const isSeen = !remote.has("unknown") || part?.name || part?.isUnlisted;
  return (
    Boolean(isSeen) &&
    !(remote.has("unknown") && namesRisk(textsOf(remote.words))) &&
    !remote.has("ship") &&
    !remote.has("share") &&
    !remote.sendsOutside &&
    !remote.outsidePaths.some(({ path }) => isSystemPath(path))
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
  const ssh = args.program === "ssh" ? splitSsh(args) : undefined;
  const named = textsOf(args.operands).map((one) => REMOTE_PATH.exec(one)?.[1]);
  const [host, second] = ssh ? [ssh.host] : new Set(named.filter(Boolean));
  const connection = connectionOf(command, ssh?.own ?? args);
  if (!connection && args.has("--rsh"))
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
  const { program, args } = command;
  const sources = program === "ssh" ? [] : (args?.operands.slice(0, -1) ?? []);
  return textsOf(sources)
    .filter((text) => !REMOTE_PATH.test(text))
    .map((text) => command.pathOf(text));
}
