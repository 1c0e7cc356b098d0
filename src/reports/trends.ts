import { DateTime } from "luxon";
import type { CallRow } from "./call-rows.ts";
import type { Counts } from "./recent.ts";

export interface Day extends Counts {
  /** Its first moment, in the reader's zone. */
  start: number;
}

/** In seconds. A decision is counted under the first that it took less than. */
export const WAITS = [10, 60, 300, 900, 3600, Infinity];

/** When each of the last `days` days began in the zone, today last. */
export function dayStarts(days: number, zone: string, now: number): number[] {
  const today = DateTime.fromMillis(now, { zone });
  return Array.from({ length: days }, (_, index) =>
    today
      .minus({ days: days - 1 - index })
      .startOf("day")
      .toMillis(),
  );
}

/** Calls by day, and how long people took over those that were held. */
export class Trends {
  readonly days: Day[];
  readonly #seconds: number[] = [];

  constructor(starts: number[]) {
    this.days = starts.map((start) => ({ start, allow: 0, ask: 0, block: 0 }));
  }

  get since(): number {
    return this.days[0]?.start ?? 0;
  }

  add(row: CallRow): void {
    const at = Date.parse(row.at);
    const day = this.days.findLast(({ start }) => start <= at);
    if (!day) return;
    day[row.verdict]++;
    // Nobody took any time over a call that a grant released.
    if (row.seconds_to_decide !== undefined && !row.grant)
      this.#seconds.push(row.seconds_to_decide);
  }

  /** How many decisions fall under each of WAITS. */
  waits(): number[] {
    return WAITS.map((under, index) => {
      const from = WAITS[index - 1] ?? -Infinity;
      return this.#seconds.filter((one) => one >= from && one < under).length;
    });
  }

  medianSeconds(): number | undefined {
    const sorted = this.#seconds.toSorted((a, b) => a - b);
    return sorted[Math.ceil(sorted.length / 2) - 1];
  }
}

export const totalOf = ({ allow, ask, block }: Counts) => allow + ask + block;

export function sumOf(all: Counts[]): Counts {
  const sum = (verdict: keyof Counts) =>
    all.reduce((calls, one) => calls + one[verdict], 0);
  return { allow: sum("allow"), ask: sum("ask"), block: sum("block") };
}

/** In whole percent, rounded down, so that 100 means every call. Undefined with no calls. */
export function unaskedShare(counts: Counts): number | undefined {
  const total = totalOf(counts);
  return total > 0 ? Math.floor((100 * counts.allow) / total) : undefined;
}
