// Finds the parts of a text that a pattern matches, together with their positions.
import type { Span } from "../shell/spans.ts";
import { matchesIn } from "../text/matches.ts";
import type { Range } from "../text/range.ts";

/** Each match, or its last group if the pattern has the `d` flag. `offset` is where the text itself starts. */
export function spansIn(text: string, pattern: RegExp, offset = 0): Span[] {
  return Array.from(matchesIn(text, pattern), (found) => {
    const group = found.indices?.at(-1);
    if (!group) return { text: found[0], pos: offset + found.index };
    return { text: text.slice(...group), pos: offset + group[0] };
  });
}

export const endOf = ({ text, pos }: Span) => pos + text.length;
export const rangeOf = (span: Span): Range => [span.pos, endOf(span)];
