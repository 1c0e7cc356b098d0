import type { Field } from "../../input/yaml-field.ts";
import { pathsOf } from "../limit.ts";
import { RuleList } from "../match/rule-list.ts";
import type { Policy, Rule } from "../policy.ts";
import { ruleName } from "../verdict.ts";
import { readConditions } from "./condition.ts";
import {
  boundsInCurrency,
  displayedCurrency,
  limitInCurrency,
} from "./currency.ts";
import { readLimits } from "./limit.ts";
import { readCallers, readNames } from "./patterns.ts";
import { readGrant, readTerms, TERM_KEYS } from "./terms.ts";

/** What reading a rule needs from the rest of the file. */
export interface RuleContext
  extends Pick<Policy, "terms" | "effectSettings" | "displays" | "warnings"> {
  /** Counts these rules towards the limit on a policy's size. */
  countRules(list: Field, count: number): void;
}

const ACTIONS = ["always_run", "require_approval", "block"] as const;
const VERDICTS = {
  always_run: "allow",
  require_approval: "ask",
  block: "block",
} as const;
const ALWAYS = {
  allow: "always runs",
  ask: "always needs approval",
  block: "is blocked",
};

/** `prefix` is `slug.` for a connector's own rule, whose `match` leaves the slug out. */
function readRule(field: Field, context: RuleContext, prefix: string): Rule {
  const keys = field.keys([
    "match",
    "action",
    "agents",
    "agent_kinds",
    "accounts",
    "conditions",
    "limit",
    "grant",
    "description",
    ...TERM_KEYS,
    // Kortix writes this key, which means nothing here.
    "position",
  ]);
  if (!keys.match) {
    throw field.refusal("the rule has no match. Name the tools it is for.");
  }
  const { match, tools } = readNames(keys.match.oneOrMore());
  if (!keys.action) {
    throw field.refusal(
      "the rule has no action. Add always_run, require_approval or block.",
    );
  }
  const verdict = VERDICTS[keys.action.choice(ACTIONS)];
  const termKey = TERM_KEYS.map((key) => keys[key]).find(Boolean);
  if (termKey && verdict !== "ask") {
    throw termKey.refusal(
      `${termKey.name} is only for a rule that asks. Remove it, or make the action require_approval.`,
    );
  }
  const allows = verdict === "allow";
  const written = keys.conditions
    ? readConditions(keys.conditions, allows, context.effectSettings)
    : [];
  const currencyOf = (arg: string) =>
    displayedCurrency(context.displays, { prefix, match }, arg);
  const conditions = allows ? boundsInCurrency(written, currencyOf) : written;

  const callers = [
    ...readCallers("agent", keys.agents),
    ...readCallers("agent_kind", keys.agent_kinds),
    ...readCallers("account", keys.accounts),
  ];
  const limits = readLimits(keys.limit, allows).map((limit) =>
    limitInCurrency(limit, conditions, currencyOf),
  );
  const terms = readTerms(keys, context.terms, context.warnings);
  const args = conditions.flatMap(({ arg }) => arg || []);

  const why = [
    ...callers.map(({ label }) => label),
    ...conditions.map(({ describe, negate }) => describe(negate).sentence),
  ].join(", and ");
  const description = keys.description?.isEmpty
    ? undefined
    : keys.description?.text().trim();
  return {
    line: field.line,
    verdict,
    prefix,
    match,
    tools,
    callers,
    conditions,
    limits,
    terms,
    grant: readGrant(keys.grant, field, { verdict, prefix, terms }),
    reason: {
      file: field.file,
      line: field.line,
      rule: ruleName(prefix, match, [...callers, ...conditions]),
      ...(description && { description }),
      why:
        why ||
        `this tool ${limits.length > 0 ? "runs up to a limit" : ALWAYS[verdict]}`,
      tested: [...new Set([...args, ...pathsOf(limits)])],
    },
  };
}

export function readRules(
  list: Field | undefined,
  context: RuleContext,
  prefix = "",
): RuleList<Rule> {
  const items = list?.list() ?? [];
  if (list) context.countRules(list, items.length);
  return new RuleList(items.map((item) => readRule(item, context, prefix)));
}
