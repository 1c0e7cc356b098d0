/**
 * What the readings of an argument came to, as bits, so that the answer for
 * several readings is their `|`: some that pass and some that fail are UNSURE.
 */
export type Answer = number;

export const YES = 1;
export const NO = 2;
export const UNSURE = YES | NO;
/** Part of a shell command cannot be read: it is never allowed, and at least asked. */
export const UNREADABLE = 4;

export function flipped(answer: Answer): Answer {
  return (answer & UNREADABLE) | ((answer & YES) << 1) | ((answer & NO) >> 1);
}
