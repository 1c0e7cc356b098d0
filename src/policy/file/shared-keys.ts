// A policy may be a `kortix.yaml`, the project file of Kortix. That has keys of its own at the top,
// under a connector and under an agent, so an unknown key in those places is not always a mistake.
import { quoted } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";

/** Where each of these keys belongs. They end up a level too high when a line loses its indentation. */
const PARENTS = new Map([
  ["default_mode", "policy"],
  ["conditions", "a rule"],
  ["match", "a rule"],
  ["action", "a rule"],
  ["approvers", "a rule"],
  ["quorum", "a rule"],
  ["limit", "a rule"],
  ["sandboxed", "a rule"],
  ["hide", "sandbox"],
  ["write", "sandbox"],
  ["sensitive", "a connector"],
  ["policies", "a connector, or at the top"],
]);

function mistakeIn(name: string, ours: readonly string[]): string | undefined {
  if (ours.includes(`${name}es`)) {
    return `${quoted(name)} is not a key here. Did you mean ${name}es?`;
  }
  // YAML takes a no-break space for a letter, so it becomes part of the key.
  if (/^\s/.test(name)) {
    return `${quoted(name)} is indented with something other than spaces. Indent it with spaces.`;
  }
  if (name.includes(":")) {
    return `${quoted(name)} is read as one key. Put a plain space after its colon.`;
  }
  const parent = PARENTS.get(name);
  return parent && `${name} would be ignored here. Put it under ${parent}.`;
}

/**
 * Reads our keys of a shared map. Kortix's own keys are ignored, but a key that looks like one of
 * ours, misspelled or misplaced, is refused, since ignoring it would lose a rule.
 */
export function sharedKeys<Key extends string>(
  map: Field,
  ours: readonly Key[],
) {
  return map.keys(ours, (field) => {
    const mistake = mistakeIn(field.name, ours);
    if (mistake) throw field.refusal(mistake);
  });
}
