import { readdirSync } from "node:fs";
import { parseCatalogueFile, readCatalogue } from "../../input/catalogue.ts";
import { shippedPolicy } from "../../input/shipped.ts";
import { type Catalogue, type Entry, own } from "./entry.ts";
import { readPrograms } from "./read.ts";

/** The programs of every file in policies/catalogue/programs/. */
export function compilePrograms(): [name: string, entry: Entry][] {
  return readdirSync(shippedPolicy("catalogue/programs"))
    .filter((file) => file.endsWith(".yaml"))
    .flatMap((file) => [
      ...readPrograms(parseCatalogueFile(`programs/${file}`)),
    ]);
}

let shipped: Catalogue | undefined;

/** Loaded on first use, since many policies never read a command. */
export function shippedCatalogue(): Catalogue {
  shipped ??= new Map(readCatalogue("programs", compilePrograms));
  return shipped;
}

function extended(base: Entry | undefined, added: Entry): Entry {
  if (!base) return added;
  const commands = Object.entries(added.commands ?? {}).map(([name, entry]) => [
    name,
    extended(own(base.commands, name), entry),
  ]);
  return {
    effect: added.effect ?? base.effect,
    says: added.effect ? added.says : (added.says ?? base.says),
    operands: added.operands ?? base.operands,
    input: added.input ?? base.input,
    bare: added.bare ?? base.bare,
    remote: added.remote ?? base.remote,
    when: [...(added.when ?? []), ...(base.when ?? [])],
    options: { ...base.options, ...added.options },
    otherOptions: base.otherOptions ?? added.otherOptions,
    hasSingleDashWords: added.hasSingleDashWords || base.hasSingleDashWords,
    commands:
      commands.length > 0
        ? { ...base.commands, ...Object.fromEntries(commands) }
        : base.commands,
    patterns: [...(added.patterns ?? []), ...(base.patterns ?? [])],
    reader: added.reader ?? base.reader,
    examples: added.examples,
  };
}

/** The shipped catalogue with a policy's own programs. An entry for a known program extends the shipped one. */
export function catalogueWith(...additions: Catalogue[]): Catalogue {
  const all = new Map(shippedCatalogue());
  for (const [name, entry] of additions.flatMap((one) => [...one])) {
    all.set(name, extended(all.get(name), entry));
  }
  return all;
}
