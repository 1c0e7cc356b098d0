// Treats a file as a list of named settings, each of which says which direction is looser, so that
// one function can compare two versions of any of them. Settings are stored in this form.
import { covers } from "../policy/compare/patterns.ts";
import { shorten } from "../text/shorten.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../time/duration.ts";
import { type Change, type Loosening, worstOf } from "./change.ts";

interface Value {
  /** The value in words. Their order does not matter. */
  items: string[];
  /** The value as a number, where a larger one is looser. */
  leeway?: number;
}

export interface Setting extends Value {
  /** The value when the file does not have the setting. */
  unset?: Value;
  /** Whether gaining an item loosens, and whether losing one does. */
  gain?: Loosening;
  loss?: Loosening;
  /** One item may cover another, as `get_*` covers `get_user`. */
  hasPatterns?: boolean;
}

export type Settings = [name: string, setting: Setting][];

const MAX_LISTED_ITEMS = 5;
const MAX_ITEM_LENGTH = 100;
/** With more pairs of patterns than this, none is taken to cover another. */
const MAX_COMPARISONS = 10_000;
const UNITS = [
  ["d", DAY],
  ["h", HOUR],
  ["m", MINUTE],
] as const;

/** Never rounded, so that two times which differ read differently. */
export function exactTime(ms: number): string {
  if (ms === DAY) return "24h";
  const whole = UNITS.find(([, size]) => ms % size === 0);
  const [unit, size] = whole ?? ["s", SECOND];
  return `${ms / size}${unit}`;
}

/** A duration, where a longer one is looser. */
export function time(ms: number): Value {
  return { items: [exactTime(ms)], leeway: ms };
}

/** A value that loosens nothing. */
export function plain(value: string | number | undefined): Setting {
  return { items: value === undefined ? [] : [String(value)] };
}

export function spellList(items: string[]): string {
  const named = items
    .slice(0, MAX_LISTED_ITEMS)
    .map((item) => shorten(item, MAX_ITEM_LENGTH));
  const more = items.length - named.length;
  return (named.join(", ") || "none") + (more ? ` and ${more} more` : "");
}

/** The items that the other list lacks. Those that none of its patterns covers come first. */
function lacking(items: string[], others: string[], { hasPatterns }: Setting) {
  const known = new Set(others);
  const all = items.filter((item) => !known.has(item));
  const canCover = hasPatterns && all.length * others.length <= MAX_COMPARISONS;
  const uncovered = all.filter((item) => !(canCover && covers(others, item)));
  return {
    all: [...new Set([...uncovered, ...all])],
    hasUncovered: uncovered.length > 0,
  };
}

function changeOf(name: string, how: Setting, was: Value, is: Value): Change[] {
  const [gained, lost] = [
    lacking(is.items, was.items, how),
    lacking(was.items, is.items, how),
  ];
  if (gained.all.length + lost.all.length === 0) return [];
  const isSwap =
    (gained.all.length === 1 && lost.all.length === 1) ||
    (was.items.length <= 1 && is.items.length <= 1);
  const words = isSwap
    ? [`${spellList(lost.all)} → ${spellList(gained.all)}`]
    : [
        gained.all.length > 0 && `added ${spellList(gained.all)}`,
        lost.all.length > 0 && `removed ${spellList(lost.all)}`,
      ];
  const loosens = worstOf([
    (is.leeway ?? 0) > (was.leeway ?? 0) ? "yes" : undefined,
    gained.hasUncovered ? how.gain : undefined,
    lost.hasUncovered ? how.loss : undefined,
  ]);
  return [{ text: `${name}: ${words.filter(Boolean).join("; ")}`, loosens }];
}

export function compareSettings(before: Settings, after: Settings): Change[] {
  const [was, is] = [new Map(before), new Map(after)];
  return [...new Map([...before, ...after])].flatMap(([name, latest]) => {
    const unset = latest.unset ?? { items: [] };
    // Whether losing an item loosens depends on what the old version used it for.
    const how = { ...latest, loss: was.get(name)?.loss ?? latest.loss };
    return changeOf(name, how, was.get(name) ?? unset, is.get(name) ?? unset);
  });
}
