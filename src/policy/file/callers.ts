import { oneOf } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import type { Callers } from "../match/callers.ts";
import { Patterns, regexIn } from "../match/patterns/pattern.ts";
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
  const isKind = field === "agent_kind";
  const patterns = items.map((item) =>
    isKind ? item.choice(["coding", "other"]) : readName(item),
  );
  const subject = isKind ? "the kind of agent" : `the ${field}`;
  const shown = oneOf(shortList(patterns));
  return [
    {
      field,
      patterns,
      names: compileMatch(items, patterns, (some) => new Patterns(some)),
      label: `${subject} is ${shown}`,
      sentence: `${subject} is ${shown}`,
      opposite: `${subject} is not ${shown}`,
      doubt: `the call does not show its ${field}, which could be ${shown}`,
    },
  ];
}
