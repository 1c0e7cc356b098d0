// Puts what a call does in order, so that the worst is what a person reads first.
import type { EffectOrGate } from "./effect.ts";

const WORST_FIRST: string[] = [
  "gate",
  "ship",
  "destroy",
  "secret",
  "system",
  "outside",
  "unknown",
  "install",
  "share",
  "fetch",
  "run",
  "edit",
] satisfies EffectOrGate[];

/** Within one effect, what forces or deletes is worse than what only adds. */
export const isForceful = (says = "") => /^(?:Force|Delete)/.test(says);

function rankOf({ word, says }: { word: string; says: string }): number {
  const rank = WORST_FIRST.indexOf(word);
  return 2 * (rank < 0 ? WORST_FIRST.length : rank) - Number(isForceful(says));
}

/** `word` is an effect. Any other word comes last, and equals keep their order. */
export function worstFirst<One extends { word: string; says: string }>(
  all: One[],
): One[] {
  return all.toSorted((a, b) => rankOf(a) - rankOf(b));
}
