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
const SHIP = WORST_FIRST.indexOf("ship");

/** Within one effect, what forces or deletes is worse than what only adds. */
export const isForceful = (says = "") => /^(?:Force|Delete)/.test(says);

/** How a harm on a host or a compute service is described, as in "On gpu: Deletes runs". */
export const ON_HOST = /^On (.+?): (?=[A-Z])/;

function rankOf({ word, says }: { word: string; says: string }): number {
  const rank = WORST_FIRST.indexOf(word);
  // Such a harm comes with a `ship` that only says where the command runs.
  if (rank > SHIP && ON_HOST.test(says)) return 2 * SHIP - 1 / rank;
  return 2 * (rank < 0 ? WORST_FIRST.length : rank) - Number(isForceful(says));
}

/** `word` is an effect. Any other word comes last, and equals keep their order. */
export function worstFirst<One extends { word: string; says: string }>(
  all: One[],
): One[] {
  return all.toSorted((a, b) => rankOf(a) - rankOf(b));
}
