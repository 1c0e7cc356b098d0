import { oneTypoFrom, quoted } from "../../input/spelling.ts";
import type { Field } from "../../input/yaml-field.ts";
import type { Reason } from "../verdict.ts";

/** Keys of ours that slip out of their place when a line loses its indentation. */
const HOMES = new Map([
  ["default_mode", "policy"],
  ["conditions", "a rule"],
  ["match", "a rule"],
  ["action", "a rule"],
  ["approvers", "a rule"],
  ["quorum", "a rule"],
  ["limit", "a rule"],
  ["sensitive", "a connector"],
  ["policies", "a connector, or at the top"],
]);

/**
 * Our keys in a map that Kortix's own keys share. Those are ignored, but one
 * that looks like a slip of ours is refused, since ignoring it would lose a rule.
 */
export function sharedKeys<Key extends string>(
  map: Field,
  ours: readonly Key[],
): Partial<Record<Key, Field>> {
  const fields: Partial<Record<Key, Field>> = {};
  for (const [name, field] of map.entries()) {
    const key = ours.find((one) => one === name);
    if (key) {
      fields[key] = field;
      continue;
    }
    const meant =
      oneTypoFrom(name, ours) ?? ours.find((one) => one === `${name}es`);
    if (meant) {
      throw field.refusal(
        `${quoted(name)} is not a key here. Did you mean ${meant}?`,
      );
    }
    // YAML takes a no-break space for a letter, so this is a key that lost its indentation.
    if (/^\s/.test(name)) {
      throw field.refusal(
        `${quoted(name)} is indented with something other than spaces. Indent it with spaces.`,
      );
    }
    if (name.includes(":")) {
      throw field.refusal(
        `${quoted(name)} is read as one key. Put a plain space after its colon.`,
      );
    }
    const home = HOMES.get(name);
    if (home) {
      throw field.refusal(
        `${name} would be ignored here. Put it under ${home}.`,
      );
    }
  }
  return fields;
}

/** The reason for a verdict that a setting, not a rule, decides. */
export function reasonAt(field: Field, rule: string, why: string): Reason {
  return { file: field.file, line: field.line, rule, why, tested: [] };
}
