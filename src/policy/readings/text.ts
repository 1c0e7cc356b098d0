import { posix } from "node:path";
import { UNSURE } from "../answer.ts";
import { Patterns } from "../patterns/pattern.ts";
import { MAX_PARSED, type Reading } from "./reading.ts";

const PARENT_SEGMENT = /(?:^|[/\\])\.\.(?:[/\\]|$)/;

export function climbs(text: string): boolean {
  return text.includes("..") && PARENT_SEGMENT.test(text);
}

export function normalised(path: string): string {
  return posix.normalize(path.replaceAll("\\", "/"));
}

export const text: Reading = {
  compile(sources) {
    const patterns = new Patterns(sources);
    return (value) => patterns.test(value);
  },
};

/** What applies when no other reading does: the text, and where a `..` in it leads. */
export const plain: Reading = {
  compile(sources) {
    const patterns = new Patterns(sources);
    return (value) => {
      const answer = patterns.test(value);
      if (patterns.fitsAnything || !climbs(value)) return answer;
      if (value.length > MAX_PARSED) return UNSURE;
      return answer | patterns.test(normalised(value));
    };
  },
};
