import type { Field } from "../../input/yaml-field.ts";
import { pathsOf } from "../limit.ts";
import { RuleList } from "../match/rule-list.ts";
import type { Policy, Rule } from "../policy.ts";
import { readCallers } from "./callers.ts";
import { readConditions } from "./condition.ts";
import {
  boundsInCurrency,
  displayedCurrency,
  limitInCurrency,
} from "./currency.ts";
import { readGrant } from "./grant.ts";
import { readLimits } from "./limit.ts";
import { readNames, shortList } from "./match.ts";
import { clampOf, readTerms, TERM_KEYS } from "./terms.ts";

/** What the rest of the file says to each of its rules. */
export interface Setting
  extends Pick<Policy, "terms" | "effectSettings" | "displays"> {
  count(list: Field, rules: number): void;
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

/** `stripe.create_refund if amount > 50000` */
export function ruleName(
  prefix: string,
  match: string[],
  conditions: { label: string }[],
): string {
  const name = shortList(match.map((one) => prefix + one)).join(", ");
  const labels = conditions.map(({ label }) => label).join(" and ");
  return labels ? `${name} if ${labels}` : name;
}

/** `prefix` goes before the rule's name: a connector's own rules do not repeat its slug. */
function readRule(field: Field, setting: Setting, prefix: string): Rule {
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
  const stray = TERM_KEYS.map((key) => keys[key]).find(Boolean);
  if (stray && verdict !== "ask") {
    throw stray.refusal(
      `${stray.name} is only for a rule that asks. Remove it, or make the action require_approval.`,
    );
  }
  const allows = verdict === "allow";
  const written = keys.conditions
    ? readConditions(keys.conditions, allows, setting.effectSettings)
    : [];
  const displayed = (arg: string) =>
    displayedCurrency(setting.displays, { prefix, match }, arg);
  const conditions = allows ? boundsInCurrency(written, displayed) : written;

  const callers = [
    ...readCallers("agent", keys.agents),
    ...readCallers("agent_kind", keys.agent_kinds),
    ...readCallers("account", keys.accounts),
  ];
  const limits = readLimits(keys.limit, allows).map((limit) =>
    limitInCurrency(limit, conditions, displayed),
  );
  const terms = readTerms(keys, setting.terms);
  const tests = [...callers, ...conditions];
  const args = conditions.flatMap(({ arg }) => arg || []);

  const why = tests.map(({ sentence }) => sentence).join(", and ");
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
    clamped: clampOf(keys.ttl),
    reason: {
      file: field.file,
      line: field.line,
      rule: ruleName(prefix, match, tests),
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
  setting: Setting,
  prefix = "",
): RuleList<Rule> {
  const items = list?.list() ?? [];
  if (list) setting.count(list, items.length);
  return new RuleList(items.map((item) => readRule(item, setting, prefix)));
}
