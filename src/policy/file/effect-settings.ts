import { readPrograms } from "../../effects/catalogue/read.ts";
import { catalogueWith } from "../../effects/catalogue/shipped.ts";
import type { EffectSettings } from "../../effects/context.ts";
import { PROTECTED_BRANCHES } from "../../effects/context.ts";
import type { Field } from "../../input/yaml-field.ts";
import { parseYaml } from "../../input/yaml-file.ts";
import { shortHash } from "../../text/hash.ts";

export const EFFECT_SETTING_KEYS = [
  "programs",
  "wrappers",
  "protected_branches",
] as const;
type Keys = Partial<Record<(typeof EFFECT_SETTING_KEYS)[number], Field>>;

const itemsOf = (field?: Field) =>
  !field || field.isEmpty ? [] : field.items();

/** `vault-env exec` is short for a program whose subcommand takes a command. */
function readWrapper(item: Field) {
  const words = item.text().trim().replace(/ --$/, "").split(/\s+/);
  if (words.length > 4 || !words.every((word) => /^\w[\w.:+-]*$/.test(word))) {
    throw item.wrong(
      "Give a program's name and perhaps a subcommand, as in `with-env exec`. A wrapper with options goes under programs.",
    );
  }
  const [program = "", ...commands] = words;
  const entry = commands.reduceRight<object>(
    (inner, command) => ({ commands: { [command]: inner } }),
    { operands: "command" },
  );
  return readPrograms(
    parseYaml(JSON.stringify({ [program]: entry }), item.file),
  );
}

function readBranch(item: Field): string {
  const name = item.text().trim();
  if (/^[^\s,/^]([^\s,^]*[^\s,/^])?$/.test(name)) {
    return name.replace(/^refs\/heads\//, "");
  }
  throw item.wrong(
    "Give one branch for each item, such as [qa, hotfix/*]. Only * is special.",
  );
}

export function readEffectSettings(keys: Keys): EffectSettings {
  const programs = readPrograms(keys.programs);
  const added = [programs, ...itemsOf(keys.wrappers).map(readWrapper)].filter(
    ({ size }) => size > 0,
  );
  const branches = itemsOf(keys.protected_branches).map(readBranch);
  return {
    catalogue: added.length > 0 ? catalogueWith(...added) : undefined,
    protectedBranches:
      branches.length > 0 ? [...PROTECTED_BRANCHES, ...branches] : undefined,
    own: keys.programs && { programs, line: keys.programs.line },
    written: {
      programs: keys.programs?.json() ?? null,
      wrappers: itemsOf(keys.wrappers).map((item) => item.text().trim()),
    },
    hash: shortHash(
      JSON.stringify(EFFECT_SETTING_KEYS.map((key) => keys[key]?.json())),
    ),
  };
}
