// Finds the changed words within the lines of a diff.
import { SIGNS } from "../message/exact-text.ts";
import { compare } from "./compare.ts";
import type { Row } from "./rows.ts";

const MOST_PAIRS = 100;
const MOST_WORD_EDITS = 30;
/** A mask and an escape count as one word each. */
const WORD =
  /\[masked:\w{1,16}\]|\\u[0-9A-F]{4}|[\p{L}\p{M}\p{N}_]+|[ \t]+|./gsu;

const withoutSpace = ({ text }: Row) => text.slice(1).replace(/[ \t]+/g, "");
export const showSpace = (text: string) =>
  text.replaceAll(" ", SIGNS.space).replaceAll("\t", SIGNS.tab);

/** Marks the words that differ. If only white space differs, it is made visible. */
function markPair(old: Row, next: Row): void {
  const wordsOf = ({ text }: Row) => text.slice(1).match(WORD) ?? [];
  const runs = compare(wordsOf(old), wordsOf(next), MOST_WORD_EDITS);
  const isOnlySpace = withoutSpace(old) === withoutSpace(next);
  const shared = runs.filter(({ sign }) => sign === " ");
  if (!isOnlySpace && !shared.some(({ items }) => /\w/.test(items.join("")))) {
    return;
  }
  for (const row of [old, next]) {
    const own = row.text.charAt(0);
    row.text = own;
    row.changed = [];
    for (const { sign, items } of runs) {
      const words = items.join("");
      const at = row.text.length;
      if (sign === " ") row.text += words;
      if (sign !== own) continue;
      const isIndent = at === 1 && words.trim() === "";
      row.text += isOnlySpace || isIndent ? showSpace(words) : words;
      row.changed.push([at, row.text.length]);
    }
  }
}

/** Pairs each removed line with the added line that replaces it. */
function* pairsIn(rows: Row[]): Generator<[Row, Row]> {
  let removed: Row[] = [];
  let taken = 0;
  for (const [at, row] of rows.entries()) {
    if (row.kind === "removed") {
      if (rows[at - 1]?.kind !== "removed") [removed, taken] = [[], 0];
      removed.push(row);
    } else if (row.kind === "added") {
      const old = removed[taken++];
      if (old) yield [old, row];
    } else removed = [];
  }
}

/** Sets `changed` on the rows, and makes changed white space visible in their text. */
export function markWords(rows: Row[]): void {
  let count = 0;
  for (const [old, next] of pairsIn(rows)) {
    if (count++ < MOST_PAIRS) markPair(old, next);
    else if (withoutSpace(old) === withoutSpace(next)) {
      old.text = showSpace(old.text);
      next.text = showSpace(next.text);
    }
  }
}
