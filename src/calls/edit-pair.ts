import type { Json } from "../input/json.ts";

/** `old_string`, `oldText`, `old_str`, `old`; `search` with `replace`. */
const OLD = /^old(string|str|text|content|source|code|value)?$/;
const SOUGHT = /^(search|find)(string|text)?$/;

export interface Pair {
  keys: [old: string, next: string];
  texts: [old: string, next: string];
}

const spelling = (key: string) => key.toLowerCase().replace(/[_-]/g, "");

function partnersOf(name: string): string[] {
  if (OLD.test(name)) return [name.replace("old", "new")];
  return SOUGHT.test(name)
    ? [name.replace(/search|find/, "replace"), "replacement"]
    : [];
}

/** The two texts of an edit among the members of one object, known by their names alone. */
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
