// A reading is one way to match an argument against patterns, which a condition chooses with `as`.
// This file has what all readings share, and the two that take the argument as text.
import { posix } from "node:path";
import { type Answer, UNSURE } from "../answer.ts";
import { Patterns } from "../pattern.ts";

/** Tests one value, before any `negate`. */
export type Test = (value: string) => Answer;

/** How a condition is used, so that a reading in doubt can choose the answer that gives the stricter verdict. */
export interface Usage {
  /** It is on an allow rule. */
  allows: boolean;
  negate: boolean;
}

/** Longer text is not parsed, and is unsure. */
export const MAX_PARSED = 64 * 1024;

const PARENT_SEGMENT = /(?:^|[/\\])\.\.(?:[/\\]|$)/;

export function hasParentSegment(text: string): boolean {
  return text.includes("..") && PARENT_SEGMENT.test(text);
}

/** The path with `..` resolved. A backslash is a separator only on Windows, so a path with one has two results. */
export function normalised(path: string): string[] {
  const spellings = new Set([path, path.replaceAll("\\", "/")]);
  return [...spellings].map((one) => posix.normalize(one));
}

export function compileText(sources: string[]): Test {
  const patterns = new Patterns(sources);
  return (value) => patterns.test(value);
}

/** The reading when no other applies. It tests the text, and also the path that a `..` in it leads to. */
export function compilePlain(sources: string[]): Test {
  const patterns = new Patterns(sources);
  return (value) => {
    const answer = patterns.test(value);
    if (patterns.fitsAnything || !hasParentSegment(value)) return answer;
    if (value.length > MAX_PARSED) return UNSURE;
    return answer | patterns.testAll(normalised(value));
  };
}
