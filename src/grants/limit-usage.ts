// What has been spent of a limit, for one set of its `by` values. The field names are stored.

import { sumOf } from "../text/decimal.ts";

/** `rule` is the `ruleId` of the rule that let the call run. */
export type Spend = [at: number, amount: string, rule: string];

export interface LimitUsage {
  /** The `id` of the limits that read this record. */
  meter: string;
  /** The values of `by`, masked and shortened. */
  group: string[];
  spends: Spend[];
  /** When the last spend leaves the longest window. */
  until: number;
}

/** What one call adds to one usage record. */
export interface Charge extends Pick<LimitUsage, "meter" | "group"> {
  /** The id of the usage record. */
  tally: string;
  amount: string;
  rule: string;
  /** The longest window that reads this record, in milliseconds. */
  keep: number;
}

export type LimitEvent = { at: number } & (
  | ({ type: "limit.spent"; call: string } & Charge)
  | { type: "limit.cleared"; tally: string }
);

/** Up to this many spends, each keeps its own time. */
const MAX_EXACT_SPENDS = 500;
/** Beyond that, spends are merged into time slots of at most this fraction of their age. */
const SLOT_FRACTION = 1 / 32;

/**
 * Keeps a busy record small. Merged spends take the later time, so none leaves a window early. Slot
 * sizes are powers of two, so merging again never moves a spend past the end of its slot.
 */
function compacted(spends: Spend[], now: number): Spend[] {
  const slots = new Map<string, Spend>();
  for (const spend of spends) {
    const [at, amount, rule] = spend;
    const size =
      2 ** Math.floor(Math.log2(Math.max((now - at) * SLOT_FRACTION, 1)));
    const slot = `${rule} ${size} ${Math.floor(at / size)}`;
    const other = slots.get(slot);
    slots.set(
      slot,
      other ? [Math.max(at, other[0]), sumOf([amount, other[1]]), rule] : spend,
    );
  }
  return [...slots.values()];
}

export function evolveUsage(
  usage: LimitUsage | undefined,
  event: LimitEvent,
): LimitUsage | undefined {
  if (event.type === "limit.cleared") return undefined;
  const { at, amount, rule, keep, meter, group } = event;
  const spends = (usage?.spends ?? []).filter(([then]) => then > at - keep);
  spends.push([at, amount, rule]);
  return {
    meter,
    group,
    spends: spends.length > MAX_EXACT_SPENDS ? compacted(spends, at) : spends,
    until: Math.max(usage?.until ?? 0, at + keep),
  };
}
