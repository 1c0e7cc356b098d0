import type { Catalogue } from "../../../effects/catalogue/entry.ts";
import type { Answer } from "../answer.ts";

/** Longer text is not parsed, and is unsure. */
export const MAX_PARSED = 64 * 1024;

/** How a condition is used, so that a reading in doubt can choose the answer that gives the stricter verdict. */
export interface Stance {
  /** It is on an allow rule. */
  allows: boolean;
  negate: boolean;
  /** The catalogue with the policy's own programs and wrappers, if it has any. */
  catalogue?: Catalogue | undefined;
}

/** Tests every reading of one value, before any `negate`. */
export type Test = (text: string) => Answer;

/** One way to read an argument, which a condition chooses with `as`. */
export interface Reading {
  /** Whether a condition with no `as` reads this way. */
  isDefault?(key: string, pattern: string): boolean;
  compile(patterns: readonly string[], stance: Stance): Test;
  /** Joins a list into one value, for a reading in which the whole can mean more than its items. */
  joined?(words: string[]): string;
}
