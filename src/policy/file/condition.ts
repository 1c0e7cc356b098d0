import type { EffectSettings } from "../../effects/context.ts";
import type { Json } from "../../input/json.ts";
import { oneOf, quoted } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import { NO, UNSURE, YES } from "../match/answer.ts";
import type {
  Comparison,
  Condition,
  Matcher,
  Words,
} from "../match/condition.ts";
import {
  BOUNDS,
  type Bounds,
  compileBounds,
} from "../match/readings/bounds.ts";
import { READINGS } from "../match/readings/kinds.ts";
import type { Reading, Stance } from "../match/readings/reading.ts";
import { plain } from "../match/readings/text.ts";
import { shortList } from "../verdict.ts";
import { compileMatch } from "./patterns.ts";
import { readEffect, readPlace } from "./traits.ts";

const MAX_CONDITIONS = 10;
const DOT_PATH = /^[\p{L}\p{N}_-]+(\.[\p{L}\p{N}_-]+)*$/u;
const KEYS = [
  "arg",
  "match",
  "effect",
  "place",
  ...BOUNDS,
  "negate",
  "as",
] as const;
const SIGNS = { gt: ">", gte: ">=", lt: "<", lte: "<=" };
const WORDS = { gt: "over", gte: "at least", lt: "under", lte: "at most" };
const OPPOSITES = { gt: "lte", gte: "lt", lt: "gte", lte: "gt" } as const;

type Keys = Partial<Record<(typeof KEYS)[number], Field>>;

const wordOf = (value: Json) => (typeof value === "object" ? "" : `${value}`);

function boundWords(arg: string, bounds: Bounds, negate: boolean): Words {
  const given = BOUNDS.filter((bound) => bounds[bound] !== undefined);
  const spell = (words: typeof WORDS) =>
    given.map((bound) => `${words[bound]} ${bounds[bound]}`).join(" and ");
  const not = negate ? "not " : "";
  return {
    label: `${arg} ${not}${spell(SIGNS)}`,
    sentence: `${arg} is ${not}${spell(WORDS)}`,
    doubt: `${arg} is not one plain number, so it could be ${negate ? "other than " : ""}${spell(WORDS)}`,
  };
}

function readBounds(keys: Keys, arg: string, negate: boolean): Comparison {
  if (keys.as) throw keys.as.refusal("as has no effect on a bound. Remove it.");
  const given = BOUNDS.filter((bound) => keys[bound]);
  const bounds: Bounds = {};
  for (const bound of given) bounds[bound] = keys[bound]?.number();
  const [first, second] = given;
  return {
    patterns: [],
    kinds: [],
    bounds,
    describe(negated) {
      // To a call that misses `amount <= 50`, "over 50" reads better than "not at most 50".
      if (negated && !negate && first && !second) {
        return boundWords(arg, { [OPPOSITES[first]]: bounds[first] }, false);
      }
      return boundWords(arg, bounds, negated);
    },
    whenMissing: UNSURE,
    test: compileBounds(bounds),
  };
}

function chooseReadings(
  as: Field | undefined,
  arg: string,
  patterns: string[],
): [string, Reading][] {
  const all = Object.entries(READINGS);
  if (as?.word() === "sql") {
    throw as.refusal(
      "SQL is judged by its effect. Write `effect: [read]` in place of match.",
    );
  }
  const chosen = as?.choice(Object.keys(READINGS));
  if (chosen) return all.filter(([kind]) => kind === chosen);
  const key = arg.slice(arg.lastIndexOf(".") + 1);
  const defaults = all.filter(([, reading]) =>
    patterns.some((pattern) => reading.isDefault?.(key, pattern)),
  );
  // A command is not an address, whatever its patterns look like.
  const shell = defaults.filter(([kind]) => kind === "shell");
  if (shell.length > 0) return shell;
  return defaults.length > 0 ? defaults : [["plain", plain]];
}

function matchWords(arg: string, patterns: string[], negate: boolean): Words {
  const isPresence = patterns.includes("*");
  const not = negate ? "not " : "";
  const list = oneOf(shortList(patterns));
  const sentence = isPresence
    ? `${arg} is ${not}given`
    : `${arg} ${negate ? "does not fit" : "fits"} ${list}`;
  return {
    label: isPresence ? sentence : `${arg} is ${not}${list}`,
    sentence,
    doubt: `${arg}, or a part of it, may ${not}fit ${list}`,
  };
}

function compileMatcher(
  items: Field[],
  readings: Reading[],
  stance: Stance,
): Matcher {
  const patterns = items.map((item) => item.text());
  const tests = readings.map((reading) =>
    compileMatch(items, patterns, (some) => reading.compile(some, stance)),
  );
  // An unquoted 1.50 must fit the number 1.5, although their texts differ.
  const numbers = items
    .filter((item) => item.isUnquoted && /^-?\d+\.\d*0$/.test(item.text()))
    .map((item) => item.number());
  const test = (text: string) => {
    let answer = 0;
    for (const one of tests) answer |= one(text);
    return answer;
  };
  // A list is also read as one value, but only where an extra match makes the verdict stricter.
  const joined = stance.allows === stance.negate && readings[0]?.joined;
  let halves: Matcher[] | undefined;
  const compileHalves = () => {
    const middle = items.length >> 1;
    halves ??= [items.slice(0, middle), items.slice(middle)].map((half) =>
      compileMatcher(half, readings, stance),
    );
    return halves;
  };
  return {
    patterns,
    test: (value) =>
      typeof value === "number" && numbers.includes(value)
        ? YES
        : test(String(value)),
    ...(joined && { testList: (values) => test(joined(values.map(wordOf))) }),
    halves: items.length > 1 && !stance.negate ? compileHalves : undefined,
  };
}

function readMatch(
  match: Field,
  as: Field | undefined,
  arg: string,
  stance: Stance,
): Comparison {
  const items = match.oneOrMore();
  const patterns = items.map((item) => item.text());
  const chosen = chooseReadings(as, arg, patterns);
  const readings = chosen.map(([, reading]) => reading);
  return {
    ...compileMatcher(items, readings, stance),
    kinds: chosen.map(([kind]) => kind),
    describe: (negated, only = patterns) => matchWords(arg, only, negated),
    whenMissing: stance.negate && !patterns.includes("*") ? UNSURE : NO,
  };
}

export function readPath(field: Field): string {
  const path = field.text().trim();
  if (DOT_PATH.test(path)) return path;
  throw field.wrong(
    "Use letters, digits, _ and -, with dots between keys; a list needs no brackets.",
  );
}

function checkOneTest(field: Field, keys: Keys, arg: string): void {
  const bound = BOUNDS.find((one) => keys[one]);
  const [test, second] = [
    ...(["match", "effect", "place"] as const).filter((key) => keys[key]),
    ...(bound ? ["a bound"] : []),
  ];
  const subject = arg ? `the condition on ${quoted(arg)}` : "the condition";
  if (second) {
    throw field.refusal(
      `${subject} has both ${test} and ${second}. Make it two conditions.`,
    );
  }
  if (test) return;
  throw field.refusal(
    `${subject} tests nothing. Add match, gt, gte, lt or lte, or effect or place.`,
  );
}

function readCondition(
  field: Field,
  allows: boolean,
  effectSettings: EffectSettings,
): Condition {
  const keys = field.keys(KEYS);
  const { match, effect, place, as } = keys;
  if (!keys.arg && !effect) {
    throw field.refusal(
      "the condition has no arg. Name the argument it tests.",
    );
  }
  const arg = keys.arg ? readPath(keys.arg) : "";
  checkOneTest(field, keys, arg);
  const negate = keys.negate?.boolean() ?? false;
  const stance = { allows, negate, catalogue: effectSettings.catalogue };
  const source = { as, arg, stance, effectSettings };
  const comparison =
    (match && readMatch(match, as, arg, stance)) ??
    (effect && readEffect({ ...source, list: effect })) ??
    (place && readPlace({ ...source, list: place })) ??
    readBounds(keys, arg, negate);
  const path = arg ? arg.split(".") : [];
  const { label } = comparison.describe(negate);
  return {
    arg,
    path,
    line: field.line,
    negate,
    label,
    leaves: [],
    ...comparison,
  };
}

/** A condition on `to` also reads the `cc` and `bcc` beside it, unless the rule has its own condition on them. */
function withCopies(condition: Condition, all: Condition[]): Condition {
  const at = condition.path.findLastIndex((key) => key.toLowerCase() === "to");
  if (at < 0 || !condition.kinds.includes("addresses")) return condition;
  const parent = condition.path.slice(0, at);
  const tested = all
    .filter(({ path }) => parent.every((key, index) => path[index] === key))
    // A limit on how many recipients there are says nothing of who they are.
    .filter(({ path }) => path.at(-1) !== "length")
    .flatMap(({ path }) => path[at] ?? [])
    .filter((key) => /^b?cc$/i.test(key));
  return {
    ...condition,
    recipientStep: at,
    leaves: [...new Set(tested)].sort(),
  };
}

export function readConditions(
  list: Field,
  allows: boolean,
  effectSettings: EffectSettings,
): Condition[] {
  if (list.isEmpty) {
    throw list.refusal(
      "conditions has nothing under it. Add a condition, or remove the key.",
    );
  }
  const items = list.list();
  if (items.length > MAX_CONDITIONS) {
    throw list.refusal(
      `a rule may have ${MAX_CONDITIONS} conditions, and this has ${items.length}. Remove some.`,
    );
  }
  const conditions = items.map((item) =>
    readCondition(item, allows, effectSettings),
  );
  return conditions.map((one) => withCopies(one, conditions));
}
