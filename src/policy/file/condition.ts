import { CURRENCY_KEY } from "../../calls/money.ts";
import type { EffectSettings } from "../../effects/context.ts";
import { quoted } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import { YES } from "../match/answer.ts";
import { BOUNDS, type Bounds, testBounds } from "../match/bounds.ts";
import type { Condition, Matcher } from "../match/condition.ts";
import {
  compileAddresses,
  isAddressPattern,
} from "../match/readings/addresses.ts";
import { compilePath } from "../match/readings/path.ts";
import { compileShell } from "../match/readings/shell.ts";
import {
  compilePlain,
  compileText,
  type Test,
} from "../match/readings/text.ts";
import { compileUrl, isUrlPattern } from "../match/readings/url.ts";
import { describeCondition } from "../match/words.ts";
import type { CurrencyOf } from "./display.ts";
import { compileItems } from "./patterns.ts";
import { readEffect, readPlace, type Subject } from "./traits.ts";

const DOT_PATH = /^[\p{L}\p{N}_-]+(\.[\p{L}\p{N}_-]+)*$/u;
const TESTS = ["match", "effect", "place"] as const;
const KEYS = ["arg", ...TESTS, ...BOUNDS, "negate", "as"] as const;
const READINGS = {
  addresses: compileAddresses,
  url: compileUrl,
  path: compilePath,
  shell: compileShell,
  text: compileText,
  plain: compilePlain,
};

type Keys = Partial<Record<(typeof KEYS)[number], Field>>;
type Kind = keyof typeof READINGS;

export function readPath(field: Field): string {
  const path = field.text().trim();
  if (DOT_PATH.test(path)) return path;
  throw field.wrong(
    "Use letters, digits, _ and -, with dots between keys; a list needs no brackets.",
  );
}

function readBounds(keys: Keys) {
  if (keys.as) throw keys.as.refusal("as has no effect on a bound. Remove it.");
  const bounds: Bounds = {};
  for (const bound of BOUNDS) {
    if (keys[bound]) bounds[bound] = keys[bound].number();
  }
  const test = (value: unknown) => testBounds(bounds, value);
  return { bounds, kinds: [], test };
}

function chooseReadings({ as, arg }: Subject, patterns: string[]): Kind[] {
  if (as?.word() === "sql") {
    throw as.refusal(
      "SQL is judged by its effect. Write `effect: [read]` in place of match.",
    );
  }
  if (as) return [as.choice(["addresses", "url", "path", "shell", "text"])];
  // A command is not an address, whatever its patterns look like.
  if (arg.split(".").at(-1) === "command") return ["shell"];
  const kinds: Kind[] = [];
  if (patterns.some(isAddressPattern)) kinds.push("addresses");
  if (patterns.some(isUrlPattern)) kinds.push("url");
  return kinds.length > 0 ? kinds : ["plain"];
}

function compileMatcher(
  items: Field[],
  kinds: Kind[],
  subject: Subject,
): Matcher {
  const patterns = items.map((item) => item.text());
  const tests = kinds.map(
    (kind): Test =>
      READINGS[kind](patterns, subject, subject.effectSettings.catalogue),
  );
  // An unquoted 1.50 must fit the number 1.5, although their texts differ.
  const numbers = items
    .filter((item) => item.isUnquoted && /^-?\d+\.\d*0$/.test(item.text()))
    .map((item) => item.number());
  const test: Matcher["test"] = (value) => {
    if (typeof value === "number" && numbers.includes(value)) return YES;
    return tests.reduce((answer, one) => answer | one(String(value)), 0);
  };
  let compiled: Matcher[] | undefined;
  const halves = () => {
    const middle = items.length >> 1;
    compiled ??= [items.slice(0, middle), items.slice(middle)].map((half) =>
      compileMatcher(half, kinds, subject),
    );
    return compiled;
  };
  return { patterns, test, halves: items.length > 1 ? halves : undefined };
}

function readMatch(match: Field, subject: Subject) {
  const items = match.oneOrMore();
  const patterns = items.map((item) => item.text());
  const kinds = chooseReadings(subject, patterns);
  return {
    ...compileItems(items, (some) => compileMatcher(some, kinds, subject)),
    kinds,
    // Joining can only add a match, so it is done only where a match makes the verdict stricter.
    joinsLists: kinds.includes("shell") && subject.allows === subject.negate,
  };
}

function checkOneTest(field: Field, keys: Keys, arg: string): void {
  const [test, second] = [
    ...TESTS.filter((key) => keys[key]),
    ...(BOUNDS.some((key) => keys[key]) ? ["a bound"] : []),
  ];
  if (test && !second) return;
  const subject = arg ? `the condition on ${quoted(arg)}` : "the condition";
  throw field.refusal(
    test
      ? `${subject} has both ${test} and ${second}. Make it two conditions.`
      : `${subject} tests nothing. Add match, gt, gte, lt or lte, or effect or place.`,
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
  const subject = { arg, as, allows, negate, effectSettings };
  const comparison =
    (match && readMatch(match, subject)) ??
    (effect && readEffect(effect, subject)) ??
    (place && readPlace(place, subject)) ??
    readBounds(keys);
  const data = { arg, negate, patterns: [], leaves: [], ...comparison };
  const { label } = describeCondition(data);
  return { ...data, path: arg ? arg.split(".") : [], line: field.line, label };
}

/** A condition on `to` also reads the `cc` and `bcc` beside it, unless the rule has its own condition on them. */
function includeCopies(condition: Condition, all: Condition[]): void {
  const at = condition.path.findLastIndex((key) => key.toLowerCase() === "to");
  if (at < 0 || !condition.kinds.includes("addresses")) return;
  const parent = condition.path.slice(0, at);
  const tested = all
    .filter(({ path }) => parent.every((key, index) => path[index] === key))
    // A limit on how many recipients there are says nothing of who they are.
    .filter(({ path }) => path.at(-1) !== "length")
    .flatMap(({ path }) => path[at] ?? [])
    .filter((key) => /^b?cc$/i.test(key));
  condition.recipientStep = at;
  condition.leaves = [...new Set(tested)].sort();
}

export function readConditions(
  items: Field[],
  allows: boolean,
  effectSettings: EffectSettings,
  currencyOf: CurrencyOf,
): Condition[] {
  const all = items.map((item) => readCondition(item, allows, effectSettings));
  const testsCurrency = all.some(({ arg }) => CURRENCY_KEY.test(arg));
  for (const condition of all) {
    includeCopies(condition, all);
    if (allows && condition.bounds && !testsCurrency) {
      condition.currency = currencyOf(condition.arg);
    }
  }
  return all;
}
