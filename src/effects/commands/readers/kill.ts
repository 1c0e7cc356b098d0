// Judges programs that stop processes. Stopping one that the line or its session started is only `run`.
import { GAP, isKnown, joined, type Value } from "../../../shell/value.ts";
import type { Arguments } from "../arguments.ts";
import { type Command, shown } from "../command.ts";

const SIGNAL = /^-(?:\d+|(?:SIG)?[A-Z]{3,}\d?)$/;

/** Commands whose choice of processes a hook can repeat. Any other option could widen it. */
const SEARCHES: [command: RegExp, kind: string][] = [
  [
    /^lsof (?:-[nPt]+ )*-[nPt]*i ?(?:tcp|TCP)?:(\d+)(?: -[nPt]+| -s ?TCP:LISTEN)*$/,
    "port",
  ],
  [/^fuser (?:-[ksv]+ )*(\d+)\/tcp(?: -k)?$/, "port"],
  [/^kill-port (\d+)$/, "port"],
  [/^(?:pkill|pgrep) -f ([^-].*)$/, "line"],
  [/^(?:pkill|pgrep|killall) (?:-x )?(\w[\w.-]*)$/, "name"],
];

/** How a command chooses its processes, such as `port 3000`, `name node` or `line vite dev`. */
export function processSearchOf({ program, words }: Command) {
  const args = words.slice(1);
  if (!/kill|^(?:lsof|fuser|pgrep)$/.test(program ?? "")) return undefined;
  const given = args.filter(({ text }) => !SIGNAL.test(text));
  const { text } = joined([{ text: `${program}` }, ...given]);
  if (!args.every((one) => isKnown(one) && !one.isGlob)) return undefined;
  for (const [pattern, kind] of SEARCHES) {
    const found = pattern.exec(text)?.[1];
    const isOneWord = kind === "port" || found === given.at(-1)?.text;
    if (found && isOneWord) return `${kind} ${found}`;
  }
  return undefined;
}

/** Whether the hook has made the command's search, and found only processes of the session. */
export function findsOwnProcesses(command: Command): boolean {
  const searches = command.line.context.workspace?.process_searches;
  return searches?.includes(processSearchOf(command) ?? GAP) ?? false;
}

function isOwn(command: Command, { text, isOwnProcess }: Value): boolean {
  if (/^%[\w%+-]*$/.test(text)) return true;
  // A minus makes it the group that the process leads.
  const id = text.trim().replace(/^-/, "");
  if (isOwnProcess) return id === GAP;
  const started = command.line.context.workspace?.processes ?? [];
  return started.some((one) => String(one) === id);
}

/** Only the first word can be a signal: in `kill -9 -1`, the second stands for every process. */
function targetsOf(words: Value[]): Value[] {
  const first = words[0]?.text ?? "";
  const signals = /^-[sn]$/.test(first) ? 2 : Number(/^-[\w]/.test(first));
  return words.slice(signals).filter(({ text }) => text !== "--");
}

export function kill(command: Command, { words }: Arguments): void {
  if (/^-[0lL]$/.test(words[0]?.text ?? "")) return;
  const targets = targetsOf(words);
  if (targets.length > 0 && targets.every((one) => isOwn(command, one)))
    command.add("run");
  else
    command.add(
      "system",
      "Stops processes that the agent may not have started",
    );
}

/** `pkill`, `killall`, `kill-port` and `fuser -k`, which find their processes by name or by port. */
export function killFound(command: Command, args: Arguments): void {
  const { program, operands } = args;
  if (program === "fuser" && !args.has("--kill")) return;
  const parents = args.valuesOf("--parent");
  const stopsOwnChildren =
    parents.length > 0 &&
    !args.has("--inverse") &&
    parents.every((one) => isOwn(command, one));
  const what = shown(joined(operands));
  if (stopsOwnChildren || findsOwnProcesses(command)) command.add("run");
  else if (/^(?:fuser|kill-port)$/.test(program))
    command.add("system", `Stops every process that uses ${what}`);
  else command.add("system", `Stops every process named like ${what}`);
}
