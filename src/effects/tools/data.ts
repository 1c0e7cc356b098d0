// Loads policies/catalogue/tools.yaml, which explains each of these lists.
import { readCatalogue, splitWords } from "../../input/catalogue.ts";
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
type List =
  | "coding-agents"
  | "nouns"
  | "views"
  | "ambiguous-verbs"
  | "subjects"
  | "reading";

const file = readCatalogue<
  Record<List, string> & {
    "built-in": Record<string, Tools>;
    verbs: Partial<Record<Effect, string>>;
  }
>("tools");

function toolsByName(tools: Tools): Map<string, Tool> {
  return new Map(
    Object.entries(tools).flatMap(([names, entry]) => {
      const tool = typeof entry === "string" ? { effect: entry } : entry;
      return names.split(", ").map((name) => [name.toLowerCase(), tool]);
    }),
  );
}

const wordSet = (list: List) => new Set<string>(splitWords(file[list]));

const DATA = {
  codingAgents: wordSet("coding-agents"),
  builtIn: new Map(
    Object.entries(file["built-in"]).map(([connector, tools]) => [
      connector,
      toolsByName(tools),
    ]),
  ),
  verbs: new Map<string, Effect>(
    EFFECTS.flatMap((effect) =>
      splitWords(file.verbs[effect]).map((verb) => [verb, effect] as const),
    ),
  ),
  nouns: wordSet("nouns"),
  views: wordSet("views"),
  ambiguousVerbs: wordSet("ambiguous-verbs"),
  subjects: wordSet("subjects"),
  reading: splitWords(file.reading),
};

export const toolData = () => DATA;
