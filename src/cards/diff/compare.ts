import { diffArrays } from "diff";

export interface Run {
  sign: " " | "-" | "+";
  items: string[];
}

/** Limits the work of one diff. Unlike a timeout, a count gives every copy of a card the same result. */
const MOST_STEPS = 2_000_000;

/**
 * Diffs two lists. If they need more than `mostEdits`, everything from the first change to the last
 * is shown as replaced.
 */
export function compare(
  old: string[],
  next: string[],
  mostEdits: number,
): Run[] {
  const shorter = Math.min(old.length, next.length);
  let head = 0;
  while (head < shorter && old[head] === next[head]) head++;
  let tail = 0;
  while (tail < shorter - head && old.at(-1 - tail) === next.at(-1 - tail)) {
    tail++;
  }
  const from = old.slice(head, old.length - tail);
  const to = next.slice(head, next.length - tail);
  const affordable = Math.ceil(MOST_STEPS / (from.length + to.length + 1));
  const middle = diffArrays(from, to, {
    maxEditLength: Math.min(mostEdits, affordable),
  })?.map(({ added, removed, value }): Run => {
    if (added) return { sign: "+", items: value };
    return { sign: removed ? "-" : " ", items: value };
  });
  const replaced: Run[] = [
    { sign: "-", items: from },
    { sign: "+", items: to },
  ];
  const runs: Run[] = [
    { sign: " ", items: old.slice(0, head) },
    ...(middle ?? replaced),
    { sign: " ", items: old.slice(old.length - tail) },
  ];
  return runs.filter(({ items }) => items.length > 0);
}
