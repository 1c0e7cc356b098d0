import { oneOf } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import { folded, Glob } from "../../text/glob.ts";
import { EFFECTS, type Mark } from "../effect.ts";
import {
  type Case,
  type Catalogue,
  type Change,
  type Entry,
  type Operands,
  type Option,
  READERS,
  ROLES,
} from "./entry.ts";

const MARKS: readonly Mark[] = [...EFFECTS, "gate"];
const CHANGE_KEYS = ["effect", "instead", "says", "operands"] as const;
const ENTRY_KEYS = [
  "effect",
  "says",
  "operands",
  "input",
  "bare",
  "remote",
  "when",
  "options",
  "commands",
  "reader",
  "examples",
] as const;
/** An alias can make an entry its own subcommand. */
const MAX_DEPTH = 8;

const marksIn = (field: Field) =>
  field.oneOrMore().map((one) => one.choice(MARKS));

/** A key may list several names: `get, describe`. */
function byName<Value>(
  field: Field | undefined,
  read: (one: Field, names: string[]) => Value,
): [string, Value][] {
  return [...(field?.entries() ?? [])].flatMap(([key, one]) => {
    const names = key.split(/[\s,]+/).filter(Boolean);
    const value = read(one, names);
    return names.map((name): [string, Value] => [name, value]);
  });
}

function fitting(pattern: string): (word: string) => boolean {
  const glob = new Glob(pattern);
  return (word) => glob.fits(folded(word));
}

function readOperands(field: Field): Operands {
  const items = field.oneOrMore();
  const roles = items.map((item) => {
    const role = ROLES.find((one) => one === item.word().replace(/\.{3}$/, ""));
    if (!role) throw item.wrong(`Use ${oneOf(ROLES)}.`);
    return role;
  });
  if (!field.isList) return { roles, repeats: 0 };
  const repeats = items.findIndex((item) => item.word().endsWith("..."));
  return repeats < 0 ? { roles } : { roles, repeats };
}

function changeOf(
  keys: Partial<Record<(typeof CHANGE_KEYS)[number], Field>>,
): Change {
  return {
    effect: keys.effect && marksIn(keys.effect),
    instead: keys.instead && marksIn(keys.instead),
    says: keys.says?.text(),
    operands: keys.operands && readOperands(keys.operands),
  };
}

function readChange(field: Field, short: "effect" | "instead"): Change {
  if (field.isMap) return changeOf(field.keys(CHANGE_KEYS));
  return { [short]: marksIn(field) };
}

function readCases(field: Field | undefined): Case[] {
  return byName(field, (one) => readChange(one, "effect")).map(
    ([pattern, change]) => ({ ...change, fits: fitting(pattern) }),
  );
}

function readOption(field: Field, names: string[]): Option {
  const [name = ""] = names;
  if (!names.every((one) => one.startsWith("-"))) {
    throw field.refusal("an option starts with a dash, as in -n, --namespace.");
  }
  if (field.isList) return { name, effect: marksIn(field), when: [] };
  if (field.isMap) {
    const keys = field.keys([...CHANGE_KEYS, "value", "when"]);
    const value = keys.value?.choice(ROLES);
    return { name, ...changeOf(keys), value, when: readCases(keys.when) };
  }
  const word = field.choice(["flag", ...ROLES, ...MARKS]);
  const value = ROLES.find((one) => one === word);
  const mark = MARKS.find((one) => one === word);
  return { name, value, effect: mark && [mark], when: [] };
}

function readEntry(field: Field, depth: number): Entry {
  if (depth > MAX_DEPTH) {
    throw field.refusal(`subcommands are nested over ${MAX_DEPTH} deep.`);
  }
  const keys: Partial<Record<(typeof ENTRY_KEYS)[number], Field>> = field.isMap
    ? field.keys(ENTRY_KEYS)
    : { effect: field };
  const commands = byName(keys.commands, (one) => readEntry(one, depth + 1));
  const examples = [...(keys.examples?.entries() ?? [])];
  return {
    effect: keys.effect && marksIn(keys.effect),
    says: keys.says?.text(),
    operands: keys.operands && readOperands(keys.operands),
    input: keys.input?.choice(ROLES),
    bare: keys.bare && readChange(keys.bare, "instead"),
    remote: keys.remote && readChange(keys.remote, "effect"),
    when: readCases(keys.when),
    options: new Map(byName(keys.options, readOption)),
    commands: new Map(commands.filter(([name]) => !name.includes("*"))),
    patterns: commands
      .filter(([name]) => name.includes("*"))
      .map(([name, entry]) => ({ fits: fitting(name), entry })),
    reader: keys.reader?.choice(READERS),
    examples: new Map(examples.map(([line, one]) => [line, marksIn(one)])),
  };
}

/** A map of programs, as a file of the catalogue or a policy's `programs` holds it. */
export function readPrograms(field: Field | undefined): Catalogue {
  const entries = byName(field, (one) => readEntry(one, 0));
  return new Map(entries.map(([name, entry]) => [name.toLowerCase(), entry]));
}
