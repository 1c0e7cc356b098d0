// Checks a call against its rule's limits, and works out what the call adds to them.

import type { Call } from "../calls/call.ts";
import { formatted } from "../calls/display.ts";
import { maskArgs } from "../calls/masking.ts";
import { currenciesOf } from "../calls/money.ts";
import type { Limit, Share } from "../policy/limit.ts";
import { nameOfLimit, shareOf } from "../policy/limit.ts";
import { type Policy, type Rule, ruleListsOf } from "../policy/policy.ts";
import { displayFor } from "../policy/route.ts";
import { isOver, sumOf } from "../text/decimal.ts";
import { shortHash } from "../text/hash.ts";
import { shorten } from "../text/shorten.ts";
import type { Charge, LimitUsage, Spend } from "./limit-usage.ts";
import { evolveUsage } from "./limit-usage.ts";

/** One limit of the policy, with what is needed to find its usage in the ledger. */
export interface TrackedLimit {
  /** A hash of the rule's tools and the limit's `sum` and `by`. No other edit of the policy resets the usage. */
  id: string;
  rule: Rule;
  limit: Limit;
  /** A hash of the rule's conditions. It keeps apart the spends of rules whose limits have the same `id`. */
  ruleId: string;
  /** The `ruleId`s of those other rules. Spends of a rule that was since edited or removed count for all. */
  otherRuleIds: Set<string>;
  /** The longest window among the limits with this `id`. */
  longestWindow: number;
}

const cache = new WeakMap<Policy, TrackedLimit[]>();

export function limitsOf(policy: Policy): TrackedLimit[] {
  const limits = cache.get(policy) ?? findLimits(policy);
  cache.set(policy, limits);
  return limits;
}

function findLimits(policy: Policy): TrackedLimit[] {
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
        ruleId: ruleIdOf(rule, setNames.get(list)),
      })),
    ),
  );
  return all.map((one) => {
    const sharing = all.filter(({ id }) => id === one.id);
    const otherRuleIds = new Set(sharing.map(({ ruleId }) => ruleId));
    otherRuleIds.delete(one.ruleId);
    const longestWindow = Math.max(...sharing.map(({ limit }) => limit.per));
    return { ...one, otherRuleIds, longestWindow };
  });
}

function idOf({ prefix, match }: Rule, { sum, by }: Limit): string {
  const tools = new Set(match.map((one) => (prefix + one).toLowerCase()));
  return shortHash(JSON.stringify([[...tools].sort(), sum, by])).slice(0, 16);
}

function ruleIdOf(rule: Rule, setName = ""): string {
  const tests = [
    ...rule.callers.map(({ field, patterns }) => [field, patterns]),
    ...rule.conditions.map(({ label, patterns }) => [label, patterns]),
  ];
  return shortHash(JSON.stringify([setName, tests])).slice(0, 8);
}

/** What has been spent of a call's limits at one time. */
export interface UsageSnapshot {
  /** The usage records, by id. */
  usages: Map<string, LimitUsage | undefined>;
  now: number;
  /** Set after history was lost: spends up to this time may be missing. */
  unrecordedUntil?: number;
}

const usageIdOf = (tracked: TrackedLimit, { group }: Share) =>
  shortHash(JSON.stringify([tracked.id, group]));

function limitsOfRule(policy: Policy, rule: Rule): TrackedLimit[] {
  return limitsOf(policy).filter((tracked) => tracked.rule === rule);
}

/** The spends within the limit's window. A spend stamped by a clock that is ahead of ours counts too. */
export function spendsIn(
  tracked: TrackedLimit,
  usage: LimitUsage | undefined,
  now: number,
) {
  return (usage?.spends ?? []).filter(
    ([at, , rule]) =>
      at > now - tracked.limit.per && !tracked.otherRuleIds.has(rule),
  );
}

/** While a limit's window overlaps lost history, the limit counts as spent. This is when that ends. */
export function spentUntil(
  { limit }: TrackedLimit,
  known: Omit<UsageSnapshot, "usages">,
) {
  const until = (known.unrecordedUntil ?? -Infinity) + limit.per;
  return known.now < until ? until : undefined;
}

export const totalOf = (spends: Spend[]) =>
  sumOf(spends.map(([, amount]) => amount));

function describeExcess(
  policy: Policy,
  call: Call,
  { limit }: TrackedLimit,
  spent: string,
): string {
  const { sum, max, by, span } = limit;
  const display = displayFor(policy, call);
  const shown = (total: string) => {
    const money =
      sum && display && formatted(display, call.args, sum.split("."), total);
    return money ? `${money} (${total})` : total;
  };
  const whose = by.length > 0 ? ` for this ${by.join(" and ")}` : "";
  const soFar = sum
    ? `${shown(spent)} is already spent`
    : `${spent} ${spent === "1" ? "has" : "have"} already run`;
  const cap = `the limit of ${nameOfLimit({ ...limit, max: shown(max), by: [] })}${whose}`;
  return spent === "0"
    ? `this call alone is over ${cap}`
    : `this call would pass ${cap}: ${soFar} in the last ${span}`;
}

/** If a call names no currency, its amount is taken to be in the one that the policy's `display` gives. */
function whyWrongCurrency(policy: Policy, call: Call, limit: Limit) {
  const { sum, currency } = limit;
  if (!sum || !currency || currenciesOf(call.args, sum).length > 0)
    return undefined;
  const shown = displayFor(policy, call)?.formats[sum]?.currency?.toUpperCase();
  if (!shown || shown === currency) return undefined;
  return `${sum} is in ${shown}, and its limit is in ${currency}`;
}

/** Why the call would exceed the rule's limits, if it would. Without `spending`, nothing is spent yet. */
export function excessOf(
  policy: Policy,
  rule: Rule,
  call: Call,
  spending?: UsageSnapshot,
): string | undefined {
  const causes = limitsOfRule(policy, rule).flatMap((tracked) => {
    const share = shareOf(tracked.limit, call.args);
    if ("fault" in share) return share.fault;
    const fault = whyWrongCurrency(policy, call, tracked.limit);
    if (fault) return fault;
    if (spending && spentUntil(tracked, spending))
      return `the limit of ${nameOfLimit(tracked.limit)} counts as spent, since the ledger's history went back within the last ${tracked.limit.span}`;
    const usage = spending?.usages.get(usageIdOf(tracked, share));
    const spent = totalOf(spendsIn(tracked, usage, spending?.now ?? 0));
    const isPast = isOver(sumOf([spent, share.amount]), tracked.limit.max);
    return isPast ? describeExcess(policy, call, tracked, spent) : [];
  });
  return causes.join("; and ") || undefined;
}

/** What running the call would add. Limits that differ only in their window share one usage record. */
export function chargesOf(policy: Policy, rule: Rule, call: Call): Charge[] {
  const { args } = call;
  const charges = new Map<string, Charge>();
  const masked = maskArgs(args, call);
  for (const tracked of limitsOfRule(policy, rule)) {
    const share = shareOf(tracked.limit, args);
    if ("fault" in share) continue;
    const shown = shareOf({ ...tracked.limit, sum: undefined }, masked);
    const tally = usageIdOf(tracked, share);
    charges.set(tally, {
      tally,
      meter: tracked.id,
      group: "group" in shown ? shown.group.map((one) => shorten(one, 80)) : [],
      amount: share.amount,
      rule: tracked.ruleId,
      keep: tracked.longestWindow,
    });
  }
  return [...charges.values()];
}

/** Adds charges to usage that is kept in memory, for calls that are only simulated. */
export function addCharges({ usages, now }: UsageSnapshot, charges: Charge[]) {
  const spent = { type: "limit.spent", at: now, call: "" } as const;
  for (const charge of charges) {
    const usage = usages.get(charge.tally);
    usages.set(charge.tally, evolveUsage(usage, { ...spent, ...charge }));
  }
}
