import { quoted } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import { Patterns } from "../match/patterns/pattern.ts";
import { PatternError } from "../match/patterns/regex.ts";

const SHOWN = 3;
const SHOWN_LENGTH = 40;

/** Compiles the patterns together. If one is at fault, the refusal has that one's line. */
export function compileMatch<Compiled>(
  items: Field[],
  patterns: string[],
  compile: (patterns: string[]) => Compiled,
): Compiled {
  try {
    return compile(patterns);
  } catch (error) {
    const [first] = items;
    if (!(error instanceof PatternError) || !first) throw error;
    if (items.length > 1) {
      for (const [index, item] of items.entries()) {
        compileMatch([item], patterns.slice(index, index + 1), compile);
      }
    }
    const cause = `${quoted(first.text())} cannot be used: ${error.message}`;
    throw first.refusal(cause);
  }
}

/** Patterns for the names of tools or actions. */
export function readNames(items: Field[]): {
  match: string[];
  tools: Patterns;
} {
  const match = items.map((item) => {
    const pattern = item.text().trim();
    if (pattern === "") throw item.wrong('Name a tool, or use "*" for all.');
    return pattern;
  });
  const tools = compileMatch(items, match, (some) => new Patterns(some));
  return { match, tools };
}

/** The first few short patterns, for a name or a sentence that must read well on a card. */
export function shortList(patterns: string[]): string[] {
  const short = patterns.filter((one) => one.length <= SHOWN_LENGTH);
  const shown = patterns.length > SHOWN + 1 ? short.slice(0, SHOWN) : short;
  const more = patterns.length - shown.length;
  if (more === 0) return shown;
  if (shown.length > 0) return [...shown, `${more} more`];
  const start = `${patterns[0]?.slice(0, SHOWN_LENGTH)}…`;
  return more > 1 ? [start, `${more - 1} more`] : [start];
}
