import { shippedFile } from "../../input/shipped-file.ts";
import type { Field } from "../../input/yaml-field.ts";
import { EFFECTS, type Effect } from "../effect.ts";
import { USES, type Use } from "./uses.ts";

/** One of an agent's own tools. */
export interface Tool {
  effect?: Effect;
  args: [name: string, use: Use][];
  /** Added when an argument has this value, written `name=value`. */
  when: [setting: string, effect: Effect][];
}

const USE_NAMES = Object.keys(USES) as Use[];

const wordsIn = (field?: Field) => field?.text().split(/\s+/) ?? [];
const entriesOf = (field?: Field) => [...(field?.entries() ?? [])];

function readTool(field: Field): Tool {
  if (!field.isMap)
    return { effect: field.choice(EFFECTS), args: [], when: [] };
  const { effect, args, when } = field.keys(["effect", "args", "when"]);
  return {
    effect: effect?.choice(EFFECTS),
    args: entriesOf(args).map(([name, use]) => [name, use.choice(USE_NAMES)]),
    when: entriesOf(when).map(([name, one]) => [name, one.choice(EFFECTS)]),
  };
}

function readTools(connector: Field): Map<string, Tool> {
  return new Map(
    entriesOf(connector).flatMap(([names, field]) => {
      const tool = readTool(field);
      return names.split(", ").map((name) => [name.toLowerCase(), tool]);
    }),
  );
}

function readData() {
  const keys = shippedFile("tools.yaml").keys([
    "coding-agents",
    "built-in",
    "verbs",
    "nouns",
    "views",
    "two-faced",
    "subjects",
    "reading",
  ]);
  const verbs = keys.verbs?.keys(EFFECTS) ?? {};
  return {
    codingAgents: new Set(wordsIn(keys["coding-agents"])),
    builtIn: new Map(
      entriesOf(keys["built-in"]).map(([slug, one]) => [slug, readTools(one)]),
    ),
    verbs: new Map(
      EFFECTS.flatMap((effect) =>
        wordsIn(verbs[effect]).map((verb) => [verb, effect] as const),
      ),
    ),
    nouns: new Set(wordsIn(keys.nouns)),
    views: new Set(wordsIn(keys.views)),
    twoFaced: new Set(wordsIn(keys["two-faced"])),
    subjects: new Set(wordsIn(keys.subjects)),
    reading: wordsIn(keys.reading),
  };
}

let data: ReturnType<typeof readData> | undefined;

export function toolData() {
  data ??= readData();
  return data;
}
