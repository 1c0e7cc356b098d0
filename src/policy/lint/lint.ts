import { allRules, type Policy, type Warning } from "../policy.ts";
import { orderWarnings } from "./order.ts";
import { patternWarnings } from "./patterns.ts";
import { traitWarnings } from "./traits.ts";

function agentWarnings({ agents }: Policy): Warning[] {
  return [...agents.values()]
    .flatMap(({ sets }) => [...sets.values()])
    .flatMap((set) => ("missing" in set ? set.missing : []))
    .map(({ line = 1, why }) => ({
      line,
      code: "missing-set",
      message: `${why}, so its calls there are blocked. Add the set, or correct its name.`,
    }));
}

/** Warns of what loads, but is unlikely to be what its author meant. */
export function lint(policy: Policy): Warning[] {
  return [
    ...policy.warnings,
    ...orderWarnings(policy),
    ...allRules(policy).flatMap((rule) => patternWarnings(rule, policy)),
    ...traitWarnings(policy),
    ...agentWarnings(policy),
  ].sort((a, b) => a.line - b.line);
}
