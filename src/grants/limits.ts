// Which tally a limit reads. No line number, `max` or `per` is part of that, so no edit of them refills it.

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

/** The tallies that a call reads, by id, and the time. */
export interface UsageSnapshot {
  tallies: Map<string, LimitUsage | undefined>;
  now: number;
  /** Up to this time, what was spent may be missing from the tallies. */
  unrecordedUntil?: number;
}

const tallyId = (meter: TrackedLimit, { group }: Share) =>
  shortHash(JSON.stringify([meter.id, group]));

function metersFor(policy: Policy, rule: Rule): TrackedLimit[] {
  return limitsOf(policy).filter((meter) => meter.rule === rule);
}

/** One stamped by a clock that runs ahead of ours counts too. */
export function spendsIn(
  meter: TrackedLimit,
  tally: LimitUsage | undefined,
  now: number,
) {
  return (tally?.spends ?? []).filter(
    ([at, , rule]) => at > now - meter.limit.per && !meter.others.has(rule),
  );
}

/** Until when a limit counts as spent, since its window reaches into a lost span. */
export function spentUntil(
  { limit }: TrackedLimit,
  known: Omit<UsageSnapshot, "tallies">,
) {
  const until = (known.unrecordedUntil ?? -Infinity) + limit.per;
  return known.now < until ? until : undefined;
}

export const totalOf = (spends: Spend[]) =>
  sumOf(spends.map(([, amount]) => amount));

function sayOver(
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
  const sofar = sum
    ? `${shown(spent)} is already spent`
    : `${spent} ${spent === "1" ? "has" : "have"} already run`;
  const cap = `the limit of ${nameOfLimit({ ...limit, max: shown(max), by: [] })}${whose}`;
  return spent === "0"
    ? `this call alone is over ${cap}`
    : `this call would pass ${cap}: ${sofar} in the last ${span}`;
}

/** A call that names no currency is in the one that the policy shows its tool's amounts in. */
function unnamedCurrencyFault(policy: Policy, call: Call, limit: Limit) {
  const { sum, currency } = limit;
  if (!sum || !currency || currenciesOf(call.args, sum).length > 0)
    return undefined;
  const shown = displayFor(policy, call)?.formats[sum]?.currency?.toUpperCase();
  if (!shown || shown === currency) return undefined;
  return `${sum} is in ${shown}, and its limit is in ${currency}`;
}

/** Why the rule's limits turn the call away, if they do. With no `spending`, nothing is spent. */
export function excessOf(
  policy: Policy,
  rule: Rule,
  call: Call,
  spending?: UsageSnapshot,
): string | undefined {
  const causes = metersFor(policy, rule).flatMap((meter) => {
    const share = shareOf(meter.limit, call.args);
    if ("fault" in share) return share.fault;
    const fault = unnamedCurrencyFault(policy, call, meter.limit);
    if (fault) return fault;
    if (spending && spentUntil(meter, spending))
      return `the limit of ${nameOfLimit(meter.limit)} counts as spent, since the ledger's history went back within the last ${meter.limit.span}`;
    const tally = spending?.tallies.get(tallyId(meter, share));
    const spent = totalOf(spendsIn(meter, tally, spending?.now ?? 0));
    const isPast = isOver(sumOf([spent, share.amount]), meter.limit.max);
    return isPast ? sayOver(policy, call, meter, spent) : [];
  });
  return causes.join("; and ") || undefined;
}

/** What running the call would add. Limits that differ only in their window share a tally. */
export function chargesOf(policy: Policy, rule: Rule, call: Call): Charge[] {
  const { args } = call;
  const charges = new Map<string, Charge>();
  const masked = maskArgs(args, call);
  for (const meter of metersFor(policy, rule)) {
    const share = shareOf(meter.limit, args);
    if ("fault" in share) continue;
    const shown = shareOf({ ...meter.limit, sum: undefined }, masked);
    const tally = tallyId(meter, share);
    charges.set(tally, {
      tally,
      meter: meter.id,
      group: "group" in shown ? shown.group.map((one) => shorten(one, 80)) : [],
      amount: share.amount,
      rule: meter.mark,
      keep: meter.keep,
    });
  }
  return [...charges.values()];
}

/** Charges a call that is only tried, to tallies that are kept in memory. */
export function addCharges(
  { tallies, now }: UsageSnapshot,
  charges: Charge[],
): void {
  for (const charge of charges) {
    const event = {
      type: "limit.spent",
      at: now,
      call: "",
      ...charge,
    } as const;
    tallies.set(charge.tally, evolveUsage(tallies.get(charge.tally), event));
  }
}
