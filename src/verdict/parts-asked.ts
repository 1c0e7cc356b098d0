import type { Call } from "../calls/call.ts";
import type { Part } from "../policy/effects/effect.ts";
import type { Policy, Rule } from "../policy/policy.ts";

/** The arguments of a call that are shell commands. */
export function commandArgsOf(rules: Rule[], call: Call): string[] {
  const read = rules
    .flatMap(({ conditions }) => conditions)
    .filter(({ kinds }) => kinds.includes("shell"))
    .map(({ arg }) => arg);
  return [...new Set("command" in call.args ? ["command", ...read] : read)];
}

/** None can be told apart yet, so no command is granted. */
export function partsAsked(
  _policy: Policy,
  _rules: Rule[],
  _asking: Rule,
  _call: Call,
): Part[] {
  return [];
}
