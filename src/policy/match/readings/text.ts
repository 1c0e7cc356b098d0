import { posix } from "node:path";
import { UNSURE } from "../answer.ts";
import { Patterns } from "../pattern.ts";
import { MAX_PARSED, type Reading } from "./reading.ts";

const PARENT_SEGMENT = /(?:^|[/\\])\.\.(?:[/\\]|$)/;

export function hasParentSegment(text: string): boolean {
  return text.includes("..") && PARENT_SEGMENT.test(text);
}

/** The path with `..` resolved. A backslash is a separator only on Windows, so a path with one has two results. */
export function normalised(path: string): string[] {
  const spellings = new Set([path, path.replaceAll("\\", "/")]);
  return [...spellings].map((one) => posix.normalize(one));
}

export const text: Reading = {
  compile(sources) {
    const patterns = new Patterns(sources);
    return (value) => patterns.test(value);
  },
};

/** The reading when no other applies. It tests the text, and also the path that a `..` in it leads to. */
export const plain: Reading = {
  compile(sources) {
    const patterns = new Patterns(sources);
    return (value) => {
      const answer = patterns.test(value);
      if (patterns.fitsAnything || !hasParentSegment(value)) return answer;
      if (value.length > MAX_PARSED) return UNSURE;
      return answer | patterns.testAll(normalised(value));
    };
  },
};
