import { readdirSync } from "node:fs";
import { CATALOGUE_FOLDER, parseCatalogueFile } from "../../input/catalogue.ts";
import type { Catalogue, Entry } from "./entry.ts";
import { readPrograms } from "./read.ts";

/** Each family of programs, by the name of its file. */
export function shippedFamilies(): [string, Catalogue][] {
  return readdirSync(new URL("programs/", CATALOGUE_FOLDER))
    .filter((name) => name.endsWith(".yaml"))
    .map((name) => [
      name,
      readPrograms(parseCatalogueFile(`programs/${name}`)),
    ]);
}

let shipped: Catalogue | undefined;

/** Read on first use, so a policy without effects never pays for it. */
export function shippedCatalogue(): Catalogue {
  shipped ??= new Map(shippedFamilies().flatMap(([, family]) => [...family]));
  return shipped;
}

function mergedEntry(base: Entry, own: Entry): Entry {
  return {
    effect: own.effect ?? base.effect,
    says: own.effect ? own.says : (own.says ?? base.says),
    operands: own.operands ?? base.operands,
    input: own.input ?? base.input,
    bare: own.bare ?? base.bare,
    remote: own.remote ?? base.remote,
    when: [...own.when, ...base.when],
    options: new Map([...base.options, ...own.options]),
    commands: merged(base.commands, own.commands),
    patterns: [...own.patterns, ...base.patterns],
    reader: own.reader ?? base.reader,
    examples: own.examples,
  };
}

function merged(base: Catalogue, ...own: Catalogue[]): Map<string, Entry> {
  const all = new Map(base);
  for (const [name, entry] of own.flatMap((one) => [...one])) {
    const known = all.get(name);
    all.set(name, known ? mergedEntry(known, entry) : entry);
  }
  return all;
}

/** The shipped catalogue with a policy's own programs. What they say of a known program is added to it. */
export function catalogueWith(...own: Catalogue[]): Catalogue {
  return merged(shippedCatalogue(), ...own);
}
