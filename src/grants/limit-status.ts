// What is spent of each limit, for `desk limits` and `GET /v1/limits`.

import { z } from "zod";
import type { Format } from "../calls/display.ts";
import { CURRENCY_KEY, formatMoney, unitOf } from "../calls/money.ts";
import { iso } from "../holds/answer.ts";
import { nameOfLimit } from "../policy/limit.ts";
import type { Policy } from "../policy/policy.ts";
import { placeOf } from "../policy/verdict.ts";
import type { LimitUsage } from "./limit-usage.ts";
import {
  limitsOf,
  spendsIn,
  spentUntil,
  type TrackedLimit,
  totalOf,
} from "./limits.ts";

const MAX_SHOWN = 20;

export const limitStatus = z.object({
  rule: z.string(),
  place: z.string(),
  limit: z.string().describe("In words."),
  reading: z.string().describe("In words, with an amount as money."),
  sum: z.string().optional().describe("Absent when calls are counted."),
  max: z.number(),
  per_seconds: z.number(),
  by: z.array(z.string()),
  spent: z
    .array(
      z.object({
        by: z.array(z.string()).describe("The values of `by`, masked."),
        spent: z.number(),
        reading: z.string().optional().describe("Such as `$45.00 of $100.00`."),
        eases_at: z.string().describe("When the oldest leaves the window."),
      }),
    )
    .describe(`The ${MAX_SHOWN} that have spent most.`),
  spent_until: z
    .string()
    .optional()
    .describe(
      "Set while it counts as spent, because the ledger's history went back.",
    ),
  more: z.number().describe("How many others have spent something."),
});
export type LimitStatus = z.output<typeof limitStatus>;

export function limitStatuses(
  policy: Policy,
  usages: LimitUsage[],
  now: number,
  unrecordedUntil?: number,
): LimitStatus[] {
  return limitsOf(policy).map((tracked) => {
    const { rule, limit } = tracked;
    const format = formatOf(policy, tracked);
    const max = asMoney(limit.max, limit.currency, format) ?? limit.max;
    const spent = usages
      .filter((usage) => usage.meter === tracked.id)
      .flatMap((usage) => spentOf(tracked, usage, now, format) ?? [])
      .sort((a, b) => b.spent - a.spent);
    const until = spentUntil(tracked, { now, unrecordedUntil });
    return {
      rule: rule.reason.rule,
      place: placeOf({ ...rule.reason, line: limit.line }),
      limit: nameOfLimit(limit),
      reading: nameOfLimit({ ...limit, max }),
      sum: limit.sum,
      max: Number(limit.max),
      per_seconds: limit.per / 1000,
      by: limit.by,
      spent: spent.slice(0, MAX_SHOWN),
      spent_until: until === undefined ? undefined : iso(until),
      more: Math.max(spent.length - MAX_SHOWN, 0),
    };
  });
}

/** How the policy shows the argument that a limit adds up, for the tools of its rule. */
function formatOf({ displays }: Policy, { rule, limit }: TrackedLimit) {
  const names = rule.match.map((name) => rule.prefix + name);
  const fitting = displays.find(
    ({ tools, match }) => tools.fitsAny(names) || rule.tools.fitsAny(match),
  );
  return limit.sum ? fitting?.display.formats[limit.sum] : undefined;
}

function asMoney(amount: string, currency?: string, format?: Format) {
  if (!currency || !format || format.as === "unix_time") return undefined;
  const unit = unitOf(currency, format.as === "cents");
  return unit && formatMoney(amount, unit);
}

function spentOf(
  tracked: TrackedLimit,
  usage: LimitUsage,
  now: number,
  format?: Format,
) {
  const spends = spendsIn(tracked, usage, now);
  if (spends.length === 0) return undefined;
  const oldest = Math.min(...spends.map(([at]) => at));
  const { limit } = tracked;
  const total = totalOf(spends);
  // A limit that is counted apart for each currency names none itself.
  const currency =
    limit.currency ??
    usage.group[limit.by.findIndex((path) => CURRENCY_KEY.test(path))];
  const [part, whole] = [total, limit.max].map((amount) =>
    asMoney(amount, currency, format),
  );
  return {
    by: usage.group,
    spent: Number(total),
    reading: part && whole && `${part} of ${whole}`,
    eases_at: iso(oldest + limit.per),
  };
}

/** Whether no limit counts this record any more. `until` is not enough, since a window may have been made longer. */
export function isStale(
  policy: Policy,
  usage: LimitUsage,
  now: number,
): boolean {
  return (
    usage.until <= now &&
    limitsOf(policy)
      .filter(({ id }) => id === usage.meter)
      .every((tracked) => spendsIn(tracked, usage, now).length === 0)
  );
}
