// Reads lists of patterns: for tools, for agents and for accounts.
import { quoted } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import { type Callers, describeCallers } from "../match/callers.ts";
import { Patterns, regexIn } from "../match/pattern.ts";
import { PatternError } from "../match/regex.ts";

/** Compiles the patterns together. If one is invalid, they are compiled one by one, to refuse with that one's line. */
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

function readCallerName(item: Field): string {
  const name = item.text().trim();
  if (regexIn(name)) return name;
  if (name !== "" && !name.includes(",")) return name.toLowerCase();
  throw item.wrong("Give one name, or a list such as [first, second].");
}

export function readCallers(field: Callers["field"], list?: Field): Callers[] {
  if (!list) return [];
  const items = list.oneOrMore();
  const patterns = items.map((item) =>
    field === "agent_kind"
      ? item.choice(["coding", "other"])
      : readCallerName(item),
  );
  const names = compileMatch(items, patterns, (some) => new Patterns(some));
  return [
    { field, patterns, names, label: describeCallers({ field, patterns }) },
  ];
}
