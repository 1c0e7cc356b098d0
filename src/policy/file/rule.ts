import type { Field } from "../../input/yaml-field.ts";
import { pathsOf } from "../limit.ts";
import { RuleList } from "../match/rule-list.ts";
import { describeCondition } from "../match/words.ts";
import type { Policy, Rule } from "../policy.ts";
import { type Reason, ruleName } from "../verdict.ts";
import { readConditions } from "./condition.ts";
import { displayedCurrencies } from "./display.ts";
import { readLimit, withCurrency } from "./limit.ts";
import { readCallers, readNames } from "./patterns.ts";
import { readGrant, readTerms, TERM_KEYS } from "./terms.ts";

/** What reading a rule needs from the rest of the file. */
export interface RuleContext
  extends Pick<Policy, "terms" | "effectSettings" | "displays" | "warnings"> {
  rulesRead: number;
}

export const HOW_TO_SHRINK =
  "Join the rules that differ only in a name or a value into one with a list or a *, or give each team a desk of its own.";

/** An alias can repeat a list of rules, so a small file may still hold too many. */
const MAX_RULES = 100_000;
const MAX_PER_RULE = 10;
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

/** The items under a rule's `conditions` or `limit`. */
function itemsOf(list: Field | undefined, what: "conditions" | "limits") {
  if (!list) return [];
  const items = what === "limits" ? list.oneOrMore() : list.list();
  if (items.length <= MAX_PER_RULE) return items;
  throw list.refusal(
    `a rule may have ${MAX_PER_RULE} ${what}, and this has ${items.length}. Remove some.`,
  );
}

/** The rule's general reason, which holds for every call that it fits. */
function reasonOf(
  rule: Omit<Rule, "reason">,
  file: string,
  note?: Field,
): Reason {
  const { line, verdict, prefix, match, callers, conditions, limits } = rule;
  const description = !note?.isEmpty && note?.text().trim();
  const causes = [
    ...callers.map(({ label }) => label),
    ...conditions.map((one) => describeCondition(one).sentence),
  ];
  const always = limits.length > 0 ? "runs up to a limit" : ALWAYS[verdict];
  const args = conditions.flatMap(({ arg }) => arg || []);
  return {
    file,
    line,
    rule: ruleName(prefix, match, [...callers, ...conditions]),
    ...(description && { description }),
    why: causes.join(", and ") || `this tool ${always}`,
    tested: [...new Set([...args, ...pathsOf(limits)])],
  };
}

/** `prefix` is `slug.` for a connector's own rule, whose `match` leaves the slug out. */
function readRule(field: Field, context: RuleContext, prefix: string): Rule {
  const keys = field.keys([
    "match",
    "action",
    "agents",
    "agent_kinds",
    "accounts",
    "sandboxed",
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
  const allows = verdict === "allow";
  const askKey = TERM_KEYS.map((key) => keys[key]).find(Boolean) ?? keys.grant;
  if (askKey && verdict !== "ask") {
    throw askKey.refusal(
      `${askKey.name} is only for a rule that asks. Remove it, or make the action require_approval.`,
    );
  }
  if (keys.limit && !allows) {
    throw keys.limit.refusal(
      "limit is only for a rule that allows. Remove it, or make the action always_run.",
    );
  }
  if (keys.conditions?.isEmpty) {
    throw keys.conditions.refusal(
      "conditions has nothing under it. Add a condition, or remove the key.",
    );
  }

  const currencyOf = displayedCurrencies(context.displays, { prefix, match });
  const conditions = readConditions(
    itemsOf(keys.conditions, "conditions"),
    allows,
    context.effectSettings,
    currencyOf,
  );
  const terms = readTerms(keys, context.terms, context.warnings);
  const rule: Omit<Rule, "reason"> = {
    line: field.line,
    verdict,
    prefix,
    match,
    tools,
    callers: [
      ...readCallers("agent", keys.agents),
      ...readCallers("agent_kind", keys.agent_kinds),
      ...readCallers("account", keys.accounts),
      ...readCallers("sandboxed", keys.sandboxed),
    ],
    conditions,
    limits: itemsOf(keys.limit, "limits").map((item) =>
      withCurrency(readLimit(item), conditions, currencyOf),
    ),
    terms,
    grant: keys.grant && readGrant(keys.grant, field, { prefix, terms }),
  };
  return { ...rule, reason: reasonOf(rule, field.file, keys.description) };
}

export function readRules(
  list: Field | undefined,
  context: RuleContext,
  prefix = "",
): RuleList<Rule> {
  const items = list?.list() ?? [];
  context.rulesRead += items.length;
  if (list && context.rulesRead > MAX_RULES) {
    throw list.refusal(
      `with these the policy is over the limit of ${MAX_RULES.toLocaleString("en")} rules. ${HOW_TO_SHRINK}`,
    );
  }
  return new RuleList(items.map((item) => readRule(item, context, prefix)));
}
