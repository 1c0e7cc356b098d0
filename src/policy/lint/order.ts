// Finds the rules that an earlier rule keeps from doing their job.
import { covers, isExact, overlaps } from "../compare/patterns.ts";
import { areApart, coversRule, matchUnder } from "../compare/rules.ts";
import {
  type Policy,
  type Rule,
  ruleListsOf,
  type Warning,
} from "../policy.ts";

function shadows(earlier: Rule, later: Rule): boolean {
  // The calls past a limit go on to the asks and blocks below it.
  if (earlier.limits.length > 0 && later.verdict !== "allow") return false;
  return coversRule(earlier, later);
}

/** As when a condition allows `git *`, and a later one on the same argument blocks `git push*`. */
function allowsBlockedValue(allow: Rule, block: Rule): boolean {
  return allow.conditions
    .filter(({ negate, kinds }) => !negate && !kinds.includes("path"))
    .some((wide) =>
      block.conditions
        .filter(({ arg, negate }) => arg === wide.arg && !negate)
        .some(({ patterns }) =>
          patterns.some((one) => covers(wide.patterns, one)),
        ),
    );
}

/** Whether a wildcard in the allow lets through calls that the block below it is for. */
function bypasses(allow: Rule, block: Rule): boolean {
  if (allow.verdict !== "allow" || block.verdict !== "block") return false;
  const blocked = matchUnder(allow.prefix, block);
  const overlapping = allow.match
    .filter((tool) => overlaps(blocked, tool))
    // An exception to a wider block, such as `get_*` above `*`, is on purpose.
    .filter((tool) => !coversRule(block, { ...allow, match: [tool] }));
  if (overlapping.length === 0 || areApart(allow, block)) return false;
  return !overlapping.every(isExact) || allowsBlockedValue(allow, block);
}

function warningFor(rule: Rule, earlier: Rule[]): Warning[] {
  const { line } = rule;
  const shadowing = earlier.find((one) => shadows(one, rule));
  if (shadowing) {
    const message = `this rule is shadowed by the one on line ${shadowing.line}, which is tried first and fits the same calls. Move it above that one, or remove it.`;
    return [{ line, code: "shadowed", message }];
  }
  const allow = earlier.find((one) => bypasses(one, rule));
  if (!allow) return [];
  const message = `this block is below the wildcard allow on line ${allow.line}, so a call that fits both runs. Move the block above it.`;
  return [{ line, code: "block-below-allow", message }];
}

/** The rules of a list that may be for some of these tools. */
function rulesFor(tools: string[], list: Policy["rules"]): Rule[] {
  return tools.every(isExact) ? list.fitting(tools) : list.all;
}

export function orderWarnings(policy: Policy): Warning[] {
  // A policy set is meant to override its connector's rules, so those two are not compared.
  return ruleListsOf(policy).flatMap((list) => {
    const seen = new Set<Rule>();
    return list.all.flatMap((rule) => {
      const project = rule.prefix
        ? rulesFor(matchUnder("", rule), policy.rules)
        : [];
      const above = rulesFor(rule.match, list).filter((one) => seen.has(one));
      seen.add(rule);
      return warningFor(rule, [...project, ...above]);
    });
  });
}
