// Puts a call's most important arguments first, and sums them up in one line for lists.

import type { Json } from "../input/json.ts";
import { shorten } from "../text/shorten.ts";
import type { Args } from "./call.ts";

/** Argument names that say to whom, how much or what, the most important first. */
const IMPORTANT_KEYS = [
  /^(to|recipients?|destination)$/,
  /^b?cc$/,
  /^(amount|total|price|quantity)(_.+)?$|^cents$/,
  /^currency$/,
  /^(command|cmd|sql|query|script)$/,
  /^(url|(file_?|notebook_)?paths?|file|source|channel|email)$/,
  /^(subject|title)$/,
];

function rankOf(key: string, value: Json, tested: readonly string[]): number {
  if (tested.some((path) => path.split(".")[0] === key)) return -1;
  const lower = key.toLowerCase();
  const rank = IMPORTANT_KEYS.findIndex((name) => name.test(lower));
  if (rank >= 0) return rank;
  // A long text must not push a short argument out of sight.
  const isLong = JSON.stringify(value).length > 200;
  return IMPORTANT_KEYS.length + Number(isLong);
}

/** The arguments in the order in which a person needs them. `tested` are the dot paths that the rule read. */
export function byImportance(
  args: Args,
  tested: readonly string[],
): [string, Json][] {
  return Object.entries(args)
    .map((entry) => ({ entry, rank: rankOf(...entry, tested) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry);
}

/** The old and new text of a file edit mostly start alike, so the preview shows the first lines that differ. */
function withChangeSummarised(entries: [string, Json][]): [string, Json][] {
  const pair = pairIn(entries);
  if (!pair) return entries;
  const [old = [], next = []] = pair.texts.map((text) => text.split("\n"));
  const differs = old.findIndex((line, at) => line !== next[at]);
  const at = differs < 0 ? old.length : differs;
  const [from, to] = [old, next].map((lines) =>
    shorten(lines[at]?.trim() ?? "", 30),
  );
  const isAll = old.length === 1 && next.length === 1;
  const brief = `${from || "(nothing)"} → ${to || "(nothing)"}${isAll ? "" : " …"}`;
  return entries
    .filter(([key]) => key !== pair.keys[1])
    .map(([key, value]) =>
      key === pair.keys[0] ? ["edit", brief] : [key, value],
    );
}

/** How many arguments, and how many characters in all. */
export interface PreviewSize {
  count: number;
  length: number;
}

/** One line for lists. Nothing is ever approved from it. */
export function previewOf(
  args: Args,
  tested: readonly string[],
  { count, length }: PreviewSize = { count: 3, length: 100 },
): string {
  const entries = withChangeSummarised(byImportance(args, tested));
  const parts = entries.slice(0, count).map(([key, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return `${key}: ${shorten(text, 200)}`;
  });
  if (entries.length > parts.length) parts.push("…");
  return shorten(parts.join(", "), length);
}

/** These match names such as `old_string`, `oldText` and `search`, once case and separators are removed. */
const OLD = /^old(string|str|text|content|source|code|value)?$/;
const SEARCH = /^(search|find)(string|text)?$/;

export interface Pair {
  keys: [old: string, next: string];
  texts: [old: string, next: string];
}

const spelling = (key: string) => key.toLowerCase().replace(/[_-]/g, "");

function partnersOf(name: string): string[] {
  if (OLD.test(name)) return [name.replace("old", "new")];
  return SEARCH.test(name)
    ? [name.replace(/search|find/, "replace"), "replacement"]
    : [];
}

/** Finds the old and the new text of a file edit among an object's members, by their names. */
export function pairIn(entries: [string, Json][]): Pair | undefined {
  const texts = new Map<string, [key: string, text: string]>();
  for (const [key, value] of entries) {
    if (typeof value === "string") texts.set(spelling(key), [key, value]);
  }
  for (const [name, old] of texts) {
    const next = partnersOf(name)
      .map((partner) => texts.get(partner))
      .find(Boolean);
    if (next && (old[1] || next[1])) {
      return { keys: [old[0], next[0]], texts: [old[1], next[1]] };
    }
  }
  return undefined;
}
