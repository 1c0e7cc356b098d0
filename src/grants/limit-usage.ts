// What has run under the limits of one measure, for one set of `by` values.
import { sumOf } from "../text/decimal.ts";

/** `rule` is the mark of the rule that let it run. */
export type Spend = [at: number, amount: string, rule: string];

export interface LimitUsage {
  meter: string;
  /** The values of `by`, masked and shortened. */
  group: string[];
  spends: Spend[];
  /** When the last of them leaves the longest window. */
  until: number;
}

/** What a call adds to one tally. */
export interface Charge extends Pick<LimitUsage, "meter" | "group"> {
  tally: string;
  amount: string;
  rule: string;
  /** The longest window that reads this tally. */
  keep: number;
}

export type LimitEvent = { at: number } & (
  | ({ type: "limit.spent"; call: string } & Charge)
  | { type: "limit.cleared"; tally: string }
);

/** Up to this many spends, each keeps its own time. */
const MOST_APART = 500;
/** Past that, spends share a slot of at most this part of their age. */
const GRAIN = 1 / 32;

/**
 * Keeps a busy tally small. Joined spends take the later time, so none leaves a window early, and
 * the slots nest, so joining them again and again moves none past the end of its own.
 */
function joined(spends: Spend[], now: number): Spend[] {
  const slots = new Map<string, Spend>();
  for (const spend of spends) {
    const [at, amount, rule] = spend;
    const size = 2 ** Math.floor(Math.log2(Math.max((now - at) * GRAIN, 1)));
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
  tally: LimitUsage | undefined,
  event: LimitEvent,
): LimitUsage | undefined {
  if (event.type === "limit.cleared") return undefined;
  const { at, amount, rule, keep, meter, group } = event;
  const spends = (tally?.spends ?? []).filter(([then]) => then > at - keep);
  spends.push([at, amount, rule]);
  return {
    meter,
    group,
    spends: spends.length > MOST_APART ? joined(spends, at) : spends,
    until: Math.max(tally?.until ?? 0, at + keep),
  };
}
