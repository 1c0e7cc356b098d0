import { ODD_SPACE } from "../../input/odd-spaces.ts";
import { allRules, type Policy } from "../policy.ts";
import { orderWarnings } from "./order.ts";
import { patternWarnings } from "./patterns.ts";
import { traitWarnings } from "./traits.ts";
import type { Warning } from "./warning.ts";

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

function ttlWarnings(policy: Policy): Warning[] {
  return [policy, ...allRules(policy)]
    .flatMap(({ clamped }) => clamped ?? [])
    .map(({ line, written, used }) => ({
      line,
      code: "clamped-ttl",
      message: `a ttl of ${written} is taken as ${used}, since a hold waits from 5 minutes to 30 days. Write a time in that range.`,
    }));
}

function layoutWarnings({ misplacedSpaceLine: line }: Policy): Warning[] {
  if (!line) return [];
  return [{ line, code: "odd-space", message: `this line ${ODD_SPACE}` }];
}

/** Warns of what loads, but is unlikely to be what its author meant. */
export function lint(policy: Policy): Warning[] {
  return [
    ...layoutWarnings(policy),
    ...orderWarnings(policy),
    ...allRules(policy).flatMap((rule) => patternWarnings(rule, policy)),
    ...traitWarnings(policy),
    ...agentWarnings(policy),
    ...ttlWarnings(policy),
  ].sort((a, b) => a.line - b.line);
}
