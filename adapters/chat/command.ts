import { parseArgs } from "node:util";
import { searchFor } from "../../src/calls/search.ts";
import { Refusal } from "../../src/refusal.ts";

export const USAGE: [string, string][] = [
  ["/desk", "what needs you, most urgent first"],
  ["/desk all", "the same, with closed and deferred findings"],
  ["/desk find WORDS", "past and open calls with those words, and who decided"],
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
  throw wrongForm(name);
}

function wrongForm(name: string): Refusal {
  const usage = USAGE.find(([form]) => form.startsWith(`/desk ${name}`));
  return new Refusal("invalid", `Nothing was done. Write it as ${usage?.[0]}`);
}

/** The words are as they were typed, since quotes make a phrase and a command has its own dashes. */
function readWordsToFind(text: string): string {
  const words = text
    .trim()
    .replace(/^\S+\s*/, "")
    .replaceAll("`", "");
  if (searchFor(words).length === 0) throw wrongForm("find");
  return words;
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
  if (name === "find" || name === "search")
    return { name: "find", words: readWordsToFind(text) } as const;
  if (name === "away") return { name, words: args.join(" ") } as const;
  return { name: commandWithoutOptions(name, args) } as const;
}

function commandWithoutOptions(name: string, args: string[]) {
  if (/^grants?$/.test(name)) return "grants";
  if (args.length > 0) return "help";
  if (name === "" || name === "list") return "desk";
  return name === "all" || name === "login" || name === "back" ? name : "help";
}
