import { quoted } from "../../config/spelling.ts";
import type { Field } from "../../config/yaml-field.ts";
import { Patterns } from "../patterns/pattern.ts";
import { PatternError } from "../patterns/regex.ts";

const SHOWN = 3;
const SHOWN_LENGTH = 60;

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

/** The first few patterns, for a name or a sentence that must fit on a card. */
export function shortList(patterns: string[]): string[] {
  const shown =
    patterns.length > SHOWN + 1 ? patterns.slice(0, SHOWN) : patterns;
  const cut = shown.map((one) =>
    one.length > SHOWN_LENGTH ? `${one.slice(0, SHOWN_LENGTH)}…` : one,
  );
  const more = patterns.length - shown.length;
  return more > 0 ? [...cut, `${more} more`] : cut;
}
