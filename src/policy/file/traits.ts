// Reads the conditions on `effect` and `place`.
import type { Call } from "../../calls/call.ts";
import { contextOf, type EffectSettings } from "../../effects/context.ts";
import { EFFECTS } from "../../effects/effect.ts";
import { PLACES, placeOf } from "../../effects/place.ts";
import { partsOfCall } from "../../effects/tools/call.ts";
import { USES } from "../../effects/tools/uses.ts";
import { oneOf, quoted } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import type { Usage } from "../match/readings/text.ts";
import {
  answerFor,
  type Traits,
  traitsOfParts,
  traitsOfPlaces,
} from "../match/traits.ts";

/** What a condition is about, and how it is used. `arg` is empty for the whole call. */
export interface Subject extends Usage {
  arg: string;
  as?: Field;
  effectSettings: EffectSettings;
}

function readList(list: Field, words: readonly string[]): string[] {
  if (list.isEmpty) {
    throw list.refusal(`${list.name} is empty. List some of ${oneOf(words)}.`);
  }
  const items = list.oneOrMore().map((item) => {
    if (!/\S[\s,]+\S/.test(item.text())) return item.choice(words);
    throw item.wrong(`Put several in brackets: [${words[0]}, ${words[1]}].`);
  });
  return [...new Set(items)];
}

function comparisonOf(traits: Traits, kind: string, { allows, negate }: Usage) {
  const test = (value: unknown, call: Call) =>
    answerFor(traits.of(String(value), call), traits.listed, allows && negate);
  return { traits, kinds: [kind], test, joinsLists: kind === "shell" };
}

function languageOf(list: Field, { as, arg }: Subject) {
  if (as) return as.choice(["shell", "sql", "url"]);
  const key = arg.slice(arg.lastIndexOf(".") + 1).toLowerCase();
  if (key === "sql" || key === "url") return key;
  if (!/query|statement|path/.test(key)) return "shell";
  throw list.refusal(
    key.includes("path")
      ? `a path has a place, and no effect. Write \`place: [workspace, temp]\`, or add \`as: shell\` if ${quoted(arg)} is a command.`
      : `${quoted(arg)} would be read as a shell command. Add \`as: sql\`, or \`as: shell\` if that is meant.`,
  );
}

export function readEffect(list: Field, subject: Subject) {
  const { as, arg, effectSettings } = subject;
  const listed = readList(list, [...EFFECTS, "gate", "unlisted"]);
  if (!arg) {
    if (as) throw as.refusal("as needs an arg. Name the argument it reads.");
    const of = (_: string, call: Call) =>
      traitsOfParts(partsOfCall(call, effectSettings));
    return comparisonOf({ key: "effect", listed, of }, "call", subject);
  }
  const language = languageOf(list, subject);
  const of = (text: string, call: Call) =>
    traitsOfParts(USES[language](text, contextOf(call, effectSettings)));
  return comparisonOf({ key: "effect", listed, of }, language, subject);
}

export function readPlace(list: Field, subject: Subject) {
  const { as, arg, effectSettings } = subject;
  if (as && as.word() !== "path") {
    throw as.refusal("place always reads a path. Remove as.");
  }
  if (/(^|\.)command$/.test(arg) && !as) {
    throw list.refusal(
      "place reads a path, not a command. Use effect: `edit` stays in the workspace and temp, and `outside` does not.",
    );
  }
  const of = (path: string, call: Call) =>
    traitsOfPlaces(placeOf(path, contextOf(call, effectSettings)), arg, call);
  const listed = readList(list, PLACES);
  return comparisonOf({ key: "place", listed, of }, "path", subject);
}
