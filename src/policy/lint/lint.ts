import { ODD_SPACE } from "../../input/odd-spaces.ts";
import { quoted } from "../../input/spelling.ts";
import { regexIn } from "../match/patterns/pattern.ts";
import { type Policy, ruleListsOf } from "../policy.ts";
import { callerWarnings } from "./callers.ts";
import { orderWarnings } from "./order.ts";
import { patternWarnings } from "./patterns.ts";
import { traitWarnings } from "./traits.ts";
import type { Warning } from "./warning.ts";

/** `send_email`, `delete_*` and `/^send_email$/` name an action where `connector.action` is needed. */
function lacksConnector(pattern: string, slugs: string[]): boolean {
  const regex = regexIn(pattern);
  if (regex) return /^\^[\w|()-]+\$$/.test(regex.source);
  if (pattern.includes(".")) return false;
  const [head = "", ...rest] = pattern.toLowerCase().split("*");
  if (rest.length === 0) return true;
  return head.endsWith("_") && !slugs.some((slug) => slug.startsWith(head));
}

function projectWarnings({ rules, connectors }: Policy): Warning[] {
  const slugs = [...connectors.keys()];
  return rules.all.flatMap(({ match, line }) =>
    match
      .filter((pattern) => lacksConnector(pattern, slugs))
      .map((pattern) => ({
        line,
        code: "never-fits",
        message: `${quoted(pattern)} can never fit, since a project rule is matched against connector.action. Put the connector, or *, and a dot in front.`,
      })),
  );
}

function connectorWarnings({ connectors }: Policy): Warning[] {
  return [...connectors].flatMap(([slug, { rules, sets }]) =>
    [rules, ...sets.values()]
      .flatMap(({ all }) => all)
      .filter(({ match }) =>
        match.some((one) => one.toLowerCase().startsWith(`${slug}.`)),
      )
      .map(({ line }) => ({
        line,
        code: "never-fits",
        message: `a connector's own rule is matched against the action alone. Remove ${quoted(`${slug}.`)} from its match.`,
      })),
  );
}

function agentWarnings({ agents }: Policy): Warning[] {
  return [...agents.values()]
    .flatMap(({ sets }) => [...sets.values()])
    .flatMap((set) => ("missing" in set ? set.missing : []))
    .map(({ line = 1, why }) => ({
      line,
      code: "missing-set",
      message: `${why}, so its calls there are blocked. Add the set, or mend its name.`,
    }));
}

function ttlWarnings(policy: Policy): Warning[] {
  return [policy, ...ruleListsOf(policy).flatMap(({ all }) => all)]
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

/** What loads, but is unlikely to be what its author meant. */
export function lint(policy: Policy): Warning[] {
  return [
    ...layoutWarnings(policy),
    ...orderWarnings(policy),
    ...projectWarnings(policy),
    ...connectorWarnings(policy),
    ...ruleListsOf(policy).flatMap(({ all }) => all.flatMap(patternWarnings)),
    ...ruleListsOf(policy).flatMap(({ all }) => all.flatMap(callerWarnings)),
    ...traitWarnings(policy),
    ...agentWarnings(policy),
    ...ttlWarnings(policy),
  ].sort((a, b) => a.line - b.line);
}
