// What is spent of each limit, for `desk limits` and `GET /v1/limits`.

import { z } from "zod";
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
  sum: z.string().optional().describe("Absent when calls are counted."),
  max: z.number(),
  per_seconds: z.number(),
  by: z.array(z.string()),
  spent: z
    .array(
      z.object({
        by: z.array(z.string()).describe("The values of `by`, masked."),
        spent: z.number(),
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
    const spent = usages
      .filter((usage) => usage.meter === tracked.id)
      .flatMap((usage) => spentOf(tracked, usage, now) ?? [])
      .sort((a, b) => b.spent - a.spent);
    const until = spentUntil(tracked, { now, unrecordedUntil });
    return {
      rule: rule.reason.rule,
      place: placeOf({ ...rule.reason, line: limit.line }),
      limit: nameOfLimit(limit),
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

function spentOf(tracked: TrackedLimit, usage: LimitUsage, now: number) {
  const spends = spendsIn(tracked, usage, now);
  if (spends.length === 0) return undefined;
  const oldest = Math.min(...spends.map(([at]) => at));
  return {
    by: usage.group,
    spent: Number(totalOf(spends)),
    eases_at: iso(oldest + tracked.limit.per),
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
