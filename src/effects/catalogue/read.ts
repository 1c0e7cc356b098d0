// Reads the description of programs from YAML, for the shipped catalogue and for a policy's `programs`.
import { splitWords } from "../../input/catalogue.ts";
import { oneOf } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import { EFFECTS, type EffectOrGate } from "../effect.ts";
import {
  type ByGlob,
  type Catalogue,
  type Change,
  type Entry,
  type Operands,
  type Option,
  READERS,
  ROLES,
} from "./entry.ts";

const EFFECTS_AND_GATE: readonly EffectOrGate[] = [...EFFECTS, "gate"];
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
  "harmless",
  "commands",
  "reader",
  "examples",
] as const;
/** A YAML alias could make an entry its own subcommand, without end. */
const MAX_DEPTH = 8;

const effectsIn = (field: Field) =>
  field.oneOrMore().map((one) => one.choice(EFFECTS_AND_GATE));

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
    effect: keys.effect && effectsIn(keys.effect),
    instead: keys.instead && effectsIn(keys.instead),
    says: keys.says?.text(),
    operands: keys.operands && readOperands(keys.operands),
  };
}

/** `short` is the key that a bare list of effects stands for. */
function readChange(field: Field, short: "effect" | "instead"): Change {
  if (field.isMap) return changeOf(field.keys(CHANGE_KEYS));
  return { [short]: effectsIn(field) };
}

function readCases(field: Field | undefined): ByGlob<Change> | undefined {
  return field && byName(field, (one) => readChange(one, "effect"));
}

/** Empty maps are left out, which keeps the compiled catalogue small. */
const recordOf = <Item>(entries: [string, Item][]) =>
  entries.length > 0 ? Object.fromEntries(entries) : undefined;

function readOption(field: Field, names: string[]): Option {
  const [name = ""] = names;
  if (!names.every((one) => one.startsWith("-"))) {
    throw field.refusal("an option starts with a dash, as in -n, --namespace.");
  }
  if (field.isList) return { name, effect: effectsIn(field) };
  if (field.isMap) {
    const keys = field.keys([...CHANGE_KEYS, "value", "when"]);
    const value = keys.value?.choice(ROLES);
    return { name, ...changeOf(keys), value, when: readCases(keys.when) };
  }
  const word = field.choice(["flag", ...ROLES, ...EFFECTS_AND_GATE]);
  const value = ROLES.find((one) => one === word);
  const effect = EFFECTS_AND_GATE.find((one) => one === word);
  return { name, value, effect: effect && [effect] };
}

/** `-q --depth=` lists a flag, and an option that takes a value. A list of such texts lets entries share one. */
function readHarmless(field: Field | undefined): [string, Option][] {
  return (field?.oneOrMore() ?? []).flatMap((item) =>
    splitWords(item.text().replaceAll(",", " ")).map(
      (word): [string, Option] => {
        if (!/^--?[^-=][^=]*=?$/.test(word)) {
          throw item.wrong(
            "List options with spaces between them, and = after one that takes a value, as in -q --depth=. Or write any.",
          );
        }
        const name = word.replace(/=$/, "");
        return [name, { name, value: name === word ? undefined : "text" }];
      },
    ),
  );
}

function readEntry(field: Field, depth: number): Entry {
  if (depth > MAX_DEPTH) {
    throw field.refusal(`subcommands are nested over ${MAX_DEPTH} deep.`);
  }
  const keys: Partial<Record<(typeof ENTRY_KEYS)[number], Field>> = field.isMap
    ? field.keys(ENTRY_KEYS)
    : { effect: field };
  const commands = byName(keys.commands, (one) => readEntry(one, depth + 1));
  const patterns = commands.filter(([name]) => name.includes("*"));
  const takesAny = keys.harmless?.json() === "any";
  const described = byName(keys.options, readOption);
  const harmless = readHarmless(takesAny ? undefined : keys.harmless).filter(
    ([name]) => !described.some(([other]) => other === name),
  );
  // An abbreviation stands for the first option that it fits, so the harmless ones come last.
  const options = [...described, ...harmless];
  const examples = [...(keys.examples?.entries() ?? [])];
  return {
    effect: keys.effect && effectsIn(keys.effect),
    says: keys.says?.text(),
    operands: keys.operands && readOperands(keys.operands),
    input: keys.input?.choice(ROLES),
    bare: keys.bare && readChange(keys.bare, "instead"),
    remote: keys.remote && readChange(keys.remote, "effect"),
    when: readCases(keys.when),
    options: recordOf(options),
    otherOptions: keys.harmless && (takesAny ? "any" : "none"),
    hasSingleDashWords:
      options.some(([name]) => /^-[a-z][a-z-]{2}/.test(name)) || undefined,
    commands: recordOf(commands.filter((one) => !patterns.includes(one))),
    patterns: patterns.length > 0 ? patterns : undefined,
    reader: keys.reader?.choice(READERS),
    examples: recordOf(examples.map(([line, one]) => [line, effectsIn(one)])),
  };
}

/** A map of programs, as a file of the catalogue or a policy's `programs` holds it. */
export function readPrograms(field: Field | undefined): Catalogue {
  const entries = byName(field, (one) => readEntry(one, 0));
  return new Map(entries.map(([name, entry]) => [name.toLowerCase(), entry]));
}
