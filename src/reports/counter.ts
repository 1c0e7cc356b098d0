// Counts past calls. Stats and Insights both use this counter, and differ in how they group the calls.
import { type CallRow, decisionOf } from "./call-rows.ts";

export type VerdictCounts = Record<CallRow["verdict"], number>;

/** The upper bounds, in seconds, of the buckets in the plot of time to decide. */
export const WAIT_BUCKETS = [10, 60, 300, 900, 3600, Infinity];

export class CallCounter implements VerdictCounts {
  allow = 0;
  ask = 0;
  block = 0;
  /** The counts below are of held calls, by what became of them. */
  approved = 0;
  denied = 0;
  expired = 0;
  granted = 0;
  edited = 0;
  /** How many decisions fall in each of `WAIT_BUCKETS`. */
  readonly waits: number[] = WAIT_BUCKETS.map(() => 0);
  /** How many decisions took each time. Times are rounded to two digits, which bounds the memory. */
  readonly #times = new Map<number, number>();

  add(row: CallRow): void {
    const { verdict, status, seconds_to_decide: seconds } = row;
    this[verdict]++;
    if (verdict !== "ask") return;
    if (row.edits) this.edited++;
    if (status === "expired") this.expired++;
    const decision = decisionOf(row);
    if (decision) this[decision]++;
    if (decision === "granted" || seconds === undefined) return;

    const bucket = WAIT_BUCKETS.findIndex((bound) => seconds < bound);
    this.waits[bucket] = (this.waits[bucket] ?? 0) + 1;
    const time = Number(seconds.toPrecision(2));
    this.#times.set(time, (this.#times.get(time) ?? 0) + 1);
  }

  /** How many calls a person decided. A call that a grant released is nobody's decision. */
  get decided(): number {
    return this.approved + this.denied;
  }

  /** Null if nobody decided a call. */
  get medianSeconds(): number | null {
    const times = [...this.#times].sort(([a], [b]) => a - b);
    const total = times.reduce((sum, [, count]) => sum + count, 0);
    if (total === 0) return null;
    const timeAt = (rank: number) => {
      let seen = 0;
      for (const [time, count] of times) {
        seen += count;
        if (seen > rank) return time;
      }
      return 0;
    };
    // The two ranks are the same if the count is odd.
    const middle = (total - 1) / 2;
    const mean = (timeAt(Math.floor(middle)) + timeAt(Math.ceil(middle))) / 2;
    return Number(mean.toPrecision(3));
  }
}

export const totalOf = ({ allow, ask, block }: VerdictCounts) =>
  allow + ask + block;

export function sumOf(all: VerdictCounts[]): VerdictCounts {
  const sum = (verdict: keyof VerdictCounts) =>
    all.reduce((calls, counts) => calls + counts[verdict], 0);
  return { allow: sum("allow"), ask: sum("ask"), block: sum("block") };
}

/** In whole percent, rounded down so that 100 means every call. Undefined if there are no calls. */
export function unaskedShare(counts: VerdictCounts): number | undefined {
  const total = totalOf(counts);
  return total > 0 ? Math.floor((100 * counts.allow) / total) : undefined;
}
