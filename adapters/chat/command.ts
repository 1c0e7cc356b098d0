import { parseArgs } from "node:util";
import { Refusal } from "../../src/refusal.ts";

export const USAGE: [string, string][] = [
  ["/desk", "what needs you, most urgent first"],
  ["/desk all", "the same, with closed and deferred findings"],
  ["/desk grants", "the grants in force, each with a button to revoke it"],
  ["/desk away [DAY]", "stop pings until that day, and let your cover decide"],
  ["/desk back", "end your absence"],
  ["/desk login", "a link that signs you in to the web page"],
  [
    "/desk pause [--agent NAME] [--connector NAME] [--block] [--for 1h]",
    "hold every call for a person, or block it (managers)",
  ],
  [
    "/desk resume [--agent NAME] [--connector NAME]",
    "end the pauses, or only that one (managers)",
  ],
];

const FLAG = /(?<!\S)(?:--|[—–])([a-z]+)/gi;

const TARGET = {
  agent: { type: "string" },
  connector: { type: "string" },
} as const;
const PAUSE = {
  ...TARGET,
  block: { type: "boolean" },
  unseen: { type: "boolean" },
  for: { type: "string" },
} as const;

function readOptions<T extends typeof TARGET>(
  name: string,
  args: string[],
  options: T,
) {
  try {
    const { values, tokens } = parseArgs({ args, options, tokens: true });
    // A repeated option is refused, since `--agent a --agent b` would pause b and leave a running.
    if (tokens.length === Object.keys(values).length) return values;
  } catch {
    // An unknown option gets the same refusal.
  }
  const usage = USAGE.find(([form]) => form.startsWith(`/desk ${name}`));
  throw new Refusal("invalid", `Nothing was done. Write it as ${usage?.[0]}`);
}

/** Parses what follows `/desk`. It undoes what phones do to typing: dashes for `--`, curly quotes and capitals. */
export function readCommand(text: string) {
  const [first = "", ...args] = text
    .replace(/["'“”‘’`]/g, "")
    .replace(FLAG, (_all, flag) => `--${flag.toLowerCase()}`)
    .trim()
    .split(/\s+/);
  const name = first.toLowerCase().replace(/^--/, "");
  if (name === "pause")
    return { name, options: readOptions(name, args, PAUSE) } as const;
  if (name === "resume")
    return { name, options: readOptions(name, args, TARGET) } as const;
  if (name === "away") return { name, words: args.join(" ") } as const;
  return { name: commandWithoutOptions(name, args) } as const;
}

function commandWithoutOptions(name: string, args: string[]) {
  if (/^grants?$/.test(name)) return "grants";
  if (args.length > 0) return "help";
  if (name === "" || name === "list") return "desk";
  return name === "all" || name === "login" || name === "back" ? name : "help";
}
