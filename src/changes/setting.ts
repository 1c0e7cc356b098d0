// A file as named values, each of which says which way is looser. Two versions then compare alike.

import { covers, isAmong } from "../policy/compare/patterns.ts";
import { holdsMask } from "../secrets/mask.ts";
import { shorten } from "../text/shorten.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../time/duration.ts";
import { type Change, type Loosening, worstOf } from "./change.ts";

interface Value {
  /** In words, and in no order that matters. */
  items: string[];
  /** More is looser. */
  leeway?: number;
}

export interface Setting extends Value {
  /** What holds when the file does not say. */
  unset?: Value;
  /** What it means to gain an item, and to lose one. */
  gain?: Loosening;
  loss?: Loosening;
  /** One item may take in another, as `get_*` does `get_user`. */
  hasPatterns?: boolean;
}

/** By the names that people read. */
export type Settings = [name: string, setting: Setting][];

const MOST_NAMED = 5;
const LONGEST_ITEM = 100;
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

/** A time of which more is looser. */
export function time(ms: number): Value {
  return { items: [exactTime(ms)], leeway: ms };
}

/** A value that loosens nothing. */
export function plain(value: string | number | undefined): Setting {
  return { items: value === undefined ? [] : [String(value)] };
}

/** What a mask hides could be anything, so only itself and `*` take it in. */
export function takesIn(wide: string[], narrow: string): boolean {
  if (!holdsMask(narrow)) return covers(wide, narrow);
  return isAmong(wide, narrow) || isAmong(wide, "*");
}

export function spellList(items: string[]): string {
  const named = items
    .slice(0, MOST_NAMED)
    .map((item) => shorten(item, LONGEST_ITEM));
  const more = items.length - named.length;
  return (named.join(", ") || "none") + (more ? ` and ${more} more` : "");
}

/** The items that the other list lacks. Those that none of its patterns takes in come first. */
function lacking(items: string[], others: string[], { hasPatterns }: Setting) {
  const known = new Set(others);
  const all = items.filter((item) => !known.has(item));
  const beyond = all.filter((item) => !hasPatterns || !takesIn(others, item));
  return {
    all: [...new Set([...beyond, ...all])],
    isBeyond: beyond.length > 0,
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
    gained.isBeyond ? how.gain : undefined,
    lost.isBeyond ? how.loss : undefined,
  ]);
  return [{ text: `${name}: ${words.filter(Boolean).join("; ")}`, loosens }];
}

export function compareSettings(before: Settings, after: Settings): Change[] {
  const [was, is] = [new Map(before), new Map(after)];
  return [...new Map([...before, ...after])].flatMap(([name, how]) => {
    const unset = how.unset ?? { items: [] };
    return changeOf(name, how, was.get(name) ?? unset, is.get(name) ?? unset);
  });
}
