// Reads lists of patterns: for tools, for agents and for accounts.
import { quoted } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import { type Callers, describeCallers } from "../match/callers.ts";
import { Patterns, regexIn } from "../match/pattern.ts";
import { PatternError } from "../match/regex.ts";

/** Compiles the patterns together. If one is invalid, they are compiled one by one, to refuse with that one's line. */
export function compileItems<Compiled>(
  items: Field[],
  compile: (items: Field[]) => Compiled,
): Compiled {
  try {
    return compile(items);
  } catch (error) {
    const [first, second] = items;
    if (!(error instanceof PatternError) || !first) throw error;
    if (second) for (const item of items) compileItems([item], compile);
    const cause = `${quoted(first.text())} cannot be used: ${error.message}`;
    throw first.refusal(cause);
  }
}

function readToolName(item: Field): string {
  const name = item.text().trim();
  if (name !== "") return name;
  throw item.wrong('Name a tool, or use "*" for all.');
}

/** Patterns for the names of tools or actions. */
export function readNames(items: Field[]) {
  return compileItems(items, (some) => {
    const match = some.map(readToolName);
    return { match, tools: new Patterns(match) };
  });
}

function readCallerName(item: Field): string {
  const name = item.text().trim();
  if (regexIn(name)) return name;
  if (name !== "" && !name.includes(",")) return name.toLowerCase();
  throw item.wrong("Give one name, or a list such as [first, second].");
}

export function readCallers(field: Callers["field"], list?: Field): Callers[] {
  if (!list) return [];
  return compileItems(list.oneOrMore(), (items) => {
    const patterns = items.map((item) => {
      if (field === "sandboxed") return `${item.boolean()}`;
      if (field === "agent_kind") return item.choice(["coding", "other"]);
      return readCallerName(item);
    });
    const label = describeCallers({ field, patterns });
    return [{ field, patterns, names: new Patterns(patterns), label }];
  });
}
