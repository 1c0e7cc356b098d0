// How the limits stand, for people.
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

const MOST_SHOWN = 20;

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
    .describe(`The ${MOST_SHOWN} that have spent most.`),
  spent_until: z
    .string()
    .optional()
    .describe(
      "Set while it counts as spent, because the ledger's history went back.",
    ),
  more: z.number().describe("How many others have spent something."),
});
export type LimitStatus = z.output<typeof limitStatus>;

function standingOf(
  meter: TrackedLimit,
  all: LimitUsage[],
  now: number,
  unrecordedUntil?: number,
): LimitStatus {
  const until = spentUntil(meter, { now, unrecordedUntil });
  const { rule, limit } = meter;
  const spent = all
    .filter((tally) => tally.meter === meter.id)
    .flatMap((tally) => {
      const spends = spendsIn(meter, tally, now);
      if (spends.length === 0) return [];
      const oldest = Math.min(...spends.map(([at]) => at));
      return {
        by: tally.group,
        spent: Number(totalOf(spends)),
        eases_at: iso(oldest + limit.per),
      };
    })
    .sort((a, b) => b.spent - a.spent);
  return {
    rule: rule.reason.rule,
    place: placeOf({ ...rule.reason, line: limit.line }),
    limit: nameOfLimit(limit),
    sum: limit.sum,
    max: Number(limit.max),
    per_seconds: limit.per / 1000,
    by: limit.by,
    spent: spent.slice(0, MOST_SHOWN),
    spent_until: until === undefined ? undefined : iso(until),
    more: Math.max(spent.length - MOST_SHOWN, 0),
  };
}

export function limitStatuses(
  policy: Policy,
  tallies: LimitUsage[],
  now: number,
  unrecordedUntil?: number,
) {
  return limitsOf(policy).map((meter) =>
    standingOf(meter, tallies, now, unrecordedUntil),
  );
}

/** A window may have been made longer since the last spend. */
export function isStale(
  policy: Policy,
  tally: LimitUsage,
  now: number,
): boolean {
  return (
    tally.until <= now &&
    limitsOf(policy)
      .filter(({ id }) => id === tally.meter)
      .every((meter) => spendsIn(meter, tally, now).length === 0)
  );
}
