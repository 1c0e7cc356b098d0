// Which tally a limit reads. No line number, `max` or `per` is part of that, so no edit of them refills it.
import type { Limit } from "../policy/limit.ts";
import { type Policy, type Rule, ruleListsOf } from "../policy/policy.ts";
import { shortHash } from "../text/hash.ts";

/** A limit, with its place among the limits that measure the same thing of the same tools. */
export interface TrackedLimit {
  id: string;
  rule: Rule;
  limit: Limit;
  /** Tells this rule's spends from those of other rules for the same tools. */
  mark: string;
  /** The marks of those others. What a rule spent that has since changed or gone counts for all. */
  others: Set<string>;
  /** The longest window among them all. */
  keep: number;
}

const known = new WeakMap<Policy, TrackedLimit[]>();

function idOf({ prefix, match }: Rule, { sum, by }: Limit): string {
  const tools = new Set(match.map((one) => (prefix + one).toLowerCase()));
  return shortHash(JSON.stringify([[...tools].sort(), sum, by])).slice(0, 16);
}

function markOf(rule: Rule, set = ""): string {
  const tests = [
    ...rule.callers.map(({ field, patterns }) => [field, patterns]),
    ...rule.conditions.map(({ label, patterns }) => [label, patterns]),
  ];
  return shortHash(JSON.stringify([set, tests])).slice(0, 8);
}

function findMeters(policy: Policy): TrackedLimit[] {
  const setNames = new Map(
    [...policy.connectors.values()].flatMap(({ sets }) =>
      [...sets].map(([name, list]) => [list, name] as const),
    ),
  );
  const all = ruleListsOf(policy).flatMap((list) =>
    list.all.flatMap((rule) =>
      rule.limits.map((limit) => ({
        id: idOf(rule, limit),
        rule,
        limit,
        mark: markOf(rule, setNames.get(list)),
      })),
    ),
  );
  const byId = new Map<string, typeof all>(all.map(({ id }) => [id, []]));
  for (const meter of all) byId.get(meter.id)?.push(meter);
  return all.map((meter) => {
    const alike = byId.get(meter.id) ?? [];
    const others = new Set(alike.map(({ mark }) => mark));
    others.delete(meter.mark);
    const keep = Math.max(...alike.map(({ limit }) => limit.per));
    return { ...meter, others, keep };
  });
}

/** One for each limit in the policy. */
export function limitsOf(policy: Policy): TrackedLimit[] {
  const meters = known.get(policy) ?? findMeters(policy);
  known.set(policy, meters);
  return meters;
}
