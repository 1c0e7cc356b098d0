/**
 * The result of a test, as bit flags. The results for several values combine with `|`, so a mix of
 * YES and NO is UNSURE, and 0 means that nothing has been tested.
 */
export type Answer = number;

export const YES = 1;
export const NO = 2;
export const UNSURE = YES | NO;
/** Part of a shell command cannot be read: it is never allowed, and at least asked. */
export const UNREADABLE = 4;

/** Swaps YES and NO, for `negate`. */
export function flipped(answer: Answer): Answer {
  return (answer & UNREADABLE) | ((answer & YES) << 1) | ((answer & NO) >> 1);
}
