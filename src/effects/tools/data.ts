// Loads policies/catalogue/tools.yaml, which explains each of these lists.
import micromatch from "micromatch";
import {
  readCatalogue,
  splitWords,
  wordsPattern,
} from "../../input/catalogue.ts";
import { EFFECTS, type Effect } from "../effect.ts";
import type { Use } from "./uses.ts";

/** One of a coding agent's built-in tools. */
export interface Tool {
  effect?: Effect;
  /** What the tool does with each argument. */
  args?: Record<string, Use>;
  /** Effects that are added when an argument has a certain value. The keys are `name=value`. */
  when?: Record<string, Effect>;
}

type Tools = Record<string, Tool | Effect>;

interface File {
  "built-in": Record<string, Tools>;
  verbs: Partial<Record<Effect, string>>;
}

const file = readCatalogue<File & Record<string, string>>("tools");

function toolsByName(tools: Tools): Map<string, Tool> {
  return new Map(
    Object.entries(tools).flatMap(([names, entry]) => {
      const tool = typeof entry === "string" ? { effect: entry } : entry;
      return names
        .split(", ")
        .flatMap((name) => micromatch.braces(name, { expand: true }))
        .map((name) => [name.toLowerCase(), tool]);
    }),
  );
}

const wordSet = (list: string) => new Set<string>(splitWords(file[list]));

export const CODING_AGENTS = wordSet("coding-agents");
export const BUILT_IN = new Map(
  Object.entries(file["built-in"]).map(([connector, tools]) => [
    connector,
    toolsByName(tools),
  ]),
);
export const VERBS = new Map<string, Effect>(
  EFFECTS.flatMap((effect) =>
    splitWords(file.verbs[effect]).map((verb) => [verb, effect] as const),
  ),
);
export const NOUNS = wordSet("nouns");
export const VIEWS = wordSet("views");
export const AMBIGUOUS_VERBS = wordSet("ambiguous-verbs");
export const SUBJECTS = wordSet("subjects");
export const GETTERS = wordSet("getters");
export const PLAIN_VERBS = wordSet("plain-verbs");
export const PLAIN_NOUNS = wordSet("plain-nouns");
export const ACTING_SUBJECTS = wordSet("acting-subjects");
export const NO_CREDENTIALS = new RegExp(
  `\\b${wordsPattern(file["no-credentials"] ?? "")}\\b`,
  "g",
);
export const PICTURES = wordSet("pictures");
export const SCREENS = wordSet("screens");
/** Matches the end of a name that has a hyphen before each word. */
export const READING_PHRASE = new RegExp(
  `-${wordsPattern(file.reading ?? "")}$`,
);
