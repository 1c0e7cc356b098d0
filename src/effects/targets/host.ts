// Reads ssh, scp, rsync and `gcloud compute ssh`: which host they reach, and what they run there.
import { posix } from "node:path";
import { GAP, isKnown, joined, type Value } from "../../shell/value.ts";
import { shellQuoted } from "../../text/shell-quote.ts";
import { Arguments } from "../commands/arguments.ts";
import type { Command } from "../commands/command.ts";
import { isWithin } from "../place.ts";
import { judgeRemote, type ReadShell } from "./remote.ts";
import {
  keysByWord,
  oneWordOf,
  TARGETS,
  type Target,
  targetOf,
} from "./target.ts";
import { type Pin, textsOf } from "./words.ts";

const { hosts } = TARGETS;
const PLAIN_SETTING = oneWordOf(hosts.settings, "i");
const SWITCHED_OFF = oneWordOf(hosts["switched-off"], "i");
const FLAGS: Record<string, RegExp> = {
  ssh: oneWordOf(hosts.flags),
  scp: oneWordOf(hosts["scp-flags"]),
  rsync: oneWordOf(hosts["rsync-flags"]),
  gcloud: oneWordOf(hosts["gcloud-flags"]),
};
const KEY_OF_SETTING = keysByWord(hosts.pinned);
const GCLOUD_SSH = /^gcloud (?:alpha |beta )?compute (?:tpus tpu-vm )?ssh$/;

/** Stands for a name or a number that the local shell fills in. */
const SOME_NUMBER = `\${RANDOM}`;
const REMOTE_PATH = /^([^/:]+):(.*)$/s;
/** An rsync daemon's module, or a URL. Neither shows the path on the host. */
const NO_SHELL_PATH = /^[^/:]+:(?::|\/\/)/;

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
    if (SWITCHED_OFF.test(`${setting}=${rest}`)) return [];
    // To scp, `-S` names a program to connect with, and not a socket.
    if (name === "-S" && args.program !== "ssh") return undefined;
    const key = KEY_OF_SETTING.get(setting);
    if (key) return [[key, rest.join(" ")]];
    // The agent cannot write there without asking, as it could a file in the project.
    if (
      name === "-F" &&
      isWithin(command.pathOf(text), command.pathOf("~/.ssh"))
    )
      return [["settings", command.pathOf(text)]];
    const isPlain =
      name === "--option"
        ? PLAIN_SETTING.test(setting)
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
    judgeRemote(command, host, [text], read);
  const isUnclear =
    !ssh &&
    (args.mayHideOption ||
      args.operands.some((one) => NO_SHELL_PATH.test(one.text)));
  if (!isPlain || !connection || second || isUnclear) return undefined;
  return targetOf([["host", host], ...connection]);
}

/** The absolute paths of the local files that a copy sends. */
export function filesSent(command: Command): string[] {
  const sources = isCopy(command) && command.args?.operands.slice(0, -1);
  return textsOf(sources || [])
    .filter((text) => !REMOTE_PATH.test(text))
    .map((text) => command.pathOf(text));
}
