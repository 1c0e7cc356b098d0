import { parseArgs } from "node:util";
import { Refusal } from "../../src/refusal.ts";

export type Command =
  | { name: "desk" | "all" | "grants" | "login" | "help" }
  | { name: "resume"; agent?: string; connector?: string }
  | {
      name: "pause";
      agent?: string;
      connector?: string;
      block?: boolean;
      unseen?: boolean;
      for?: string;
    };

export const USAGE: [string, string][] = [
  ["/desk", "what needs you, most urgent first"],
  ["/desk all", "the same, with closed and deferred findings"],
  ["/desk grants", "the grants in force, each with a button to revoke it"],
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

function wrongUsage(name: string): Refusal {
  const usage = USAGE.find(([form]) => form.startsWith(`/desk ${name}`));
  return new Refusal("invalid", `Nothing was done. Write it as ${usage?.[0]}`);
}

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
  throw wrongUsage(name);
}

/** Parses what follows `/desk`. It undoes what phones do to typing: dashes for `--`, curly quotes and capitals. */
export function readCommand(text: string): Command {
  const [first = "", ...args] = text
    .replace(/["'“”‘’`]/g, "")
    .trim()
    .split(/\s+/)
    .map((word) =>
      word.replace(
        /^(--|[—–])([a-z]+)/i,
        (_all, _dash, flag) => `--${flag.toLowerCase()}`,
      ),
    );
  const name = first.toLowerCase().replace(/^--/, "");
  if (name === "pause") return { name, ...readOptions(name, args, PAUSE) };
  if (name === "resume") return { name, ...readOptions(name, args, TARGET) };
  if (/^grants?$/.test(name)) return { name: "grants" };
  if (args.length > 0) return { name: "help" };
  if (name === "" || name === "list") return { name: "desk" };
  return { name: name === "all" || name === "login" ? name : "help" };
}
