import { oneOf } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import type { Callers } from "../callers.ts";
import { Patterns, regexIn } from "../patterns/pattern.ts";
import { compileMatch, shortList } from "./match.ts";

function readName(item: Field): string {
  const name = item.text().trim();
  if (regexIn(name)) return name;
  if (name !== "" && !name.includes(",")) return name.toLowerCase();
  throw item.wrong("Give one name, or a list such as [first, second].");
}

export function readCallers(
  field: Callers["field"],
  list: Field | undefined,
): Callers[] {
  if (!list) return [];
  const items = list.oneOrMore();
  const patterns = items.map(readName);
  const shown = oneOf(shortList(patterns));
  return [
    {
      field,
      patterns,
      names: compileMatch(items, patterns, (some) => new Patterns(some)),
      label: `the ${field} is ${shown}`,
      sentence: `the ${field} is ${shown}`,
      opposite: `the ${field} is not ${shown}`,
      doubt: `the call does not show its ${field}, which could be ${shown}`,
    },
  ];
}
