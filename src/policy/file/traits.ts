// Reads the conditions on `effect` and `place`.
import type { Call } from "../../calls/call.ts";
import { contextOf, type EffectSettings } from "../../effects/context.ts";
import { EFFECTS } from "../../effects/effect.ts";
import { PLACES, placeOf } from "../../effects/place.ts";
import { partsOfCall } from "../../effects/tools/call.ts";
import { USES } from "../../effects/tools/uses.ts";
import type { Json } from "../../input/json.ts";
import { oneOf, quoted } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import { shellQuoted } from "../../text/shell-quote.ts";
import { NO, UNSURE } from "../match/answer.ts";
import type { Comparison, Words } from "../match/condition.ts";
import type { Stance } from "../match/readings/reading.ts";
import {
  answerFor,
  type Traits,
  traitsOfParts,
  traitsOfPlaces,
} from "../match/traits.ts";

const LANGUAGES = ["shell", "sql", "url"] as const;

/** What a condition on `effect` or `place` is read from. `arg` is empty for the whole call. */
interface Source {
  list: Field;
  as?: Field;
  arg: string;
  stance: Stance;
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

function wordsOf(subject: string, listed: string[], negate: boolean): Words {
  const not = negate ? "not " : "";
  const sentence = `${subject} is ${not}${oneOf(listed)}`;
  const doubt = `${subject} may ${not}be ${oneOf(listed)}`;
  return { label: sentence, sentence, doubt };
}

function comparisonOf(
  traits: Traits,
  kind: string,
  source: Source,
): Comparison {
  const { key, listed, joined } = traits;
  const { allows, negate } = source.stance;
  const subject = source.arg ? `the ${key} of ${source.arg}` : `the ${key}`;
  const test = (value: unknown, call: Call) =>
    answerFor(traits.of(String(value), call), listed, allows && negate);
  return {
    traits,
    patterns: [],
    kinds: [kind],
    describe: (negated, only = listed) => wordsOf(subject, only, negated),
    whenMissing: negate ? UNSURE : NO,
    test,
    testList: joined && ((values, call) => test(joined(values), call)),
  };
}

const asOneCommand = (words: Json[]) =>
  words
    .map((word) => shellQuoted(typeof word === "object" ? "" : `${word}`))
    .join(" ");

function languageOf({ as, arg, list }: Source) {
  if (as) return as.choice(LANGUAGES);
  const key = arg.slice(arg.lastIndexOf(".") + 1).toLowerCase();
  if (key === "sql" || key === "url") return key;
  if (!/query|statement|path/.test(key)) return "shell";
  throw list.refusal(
    key.includes("path")
      ? `a path has a place, and no effect. Write \`place: [workspace, temp]\`, or add \`as: shell\` if ${quoted(arg)} is a command.`
      : `${quoted(arg)} would be read as a shell command. Add \`as: sql\`, or \`as: shell\` if that is meant.`,
  );
}

export function readEffect(source: Source): Comparison {
  const { list, as, arg, effectSettings } = source;
  const listed = readList(list, [...EFFECTS, "gate"]);
  if (!arg) {
    if (as) throw as.refusal("as needs an arg. Name the argument it reads.");
    const of = (_: string, call: Call) =>
      traitsOfParts(partsOfCall(call, effectSettings));
    return comparisonOf({ key: "effect", listed, of }, "call", source);
  }
  const language = languageOf(source);
  const of = (text: string, call: Call) =>
    traitsOfParts(USES[language](text, contextOf(call, effectSettings)));
  // A list may hold several commands, or the words of one.
  const joined = language === "shell" ? asOneCommand : undefined;
  return comparisonOf({ key: "effect", listed, of, joined }, language, source);
}

export function readPlace(source: Source): Comparison {
  const { list, as, arg, effectSettings } = source;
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
  return comparisonOf({ key: "place", listed, of }, "path", source);
}
