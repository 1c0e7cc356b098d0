import type { Field } from "../../input/yaml-field.ts";
import { Refusal } from "../../refusal.ts";

const MAX_MIB = 8;
const MAX_RULES = 100_000;
const FIX =
  "Join the rules that differ only in a name or a value into one with a list or a *, or give each team a desk of its own.";

export function checkSize(text: string, file: string): void {
  if (Buffer.byteLength(text) <= MAX_MIB * 2 ** 20) return;
  throw new Refusal(
    "invalid",
    `${file}: the policy is over the limit of ${MAX_MIB} MiB. ${FIX}`,
  );
}

/** Counts the lists of rules in one file. An alias can repeat a list, so a small file may hold many. */
export function ruleCounter(): (list: Field, rules: number) => void {
  let total = 0;
  return (list, rules) => {
    total += rules;
    if (total <= MAX_RULES) return;
    throw list.refusal(
      `with these the policy is over the limit of ${MAX_RULES.toLocaleString("en")} rules. ${FIX}`,
    );
  };
}
