// Calls counted by the rule that asked about them, and by day.
import { DateTime } from "luxon";
import type { Risk } from "../calls/call.ts";
import type { CallRow } from "./call-rows.ts";
import { CallCounter } from "./counter.ts";

/** A rubber stamp has this many approvals, no denial or edit, and a median under this many seconds. */
export const RUBBER_STAMP = { approvals: 10, seconds: 30 };

/** The default mode and a sensitive connector ask about unrelated tools, so each tool is counted apart. */
const DEFAULT_RULE = /^default_mode: |^\S+ is sensitive$/;
const DESTRUCTIVE = /delete|destroy|drop|erase|purge|remove|truncate|wipe/i;

/** Such a tool is never proposed for `always_run`, however often it was approved. */
export function soundsDestructive(tool: string, risk?: Risk): boolean {
  return (
    risk === "destructive" || DESTRUCTIVE.test(tool.slice(tool.indexOf(".")))
  );
}

interface RuleCounter {
  rule: string;
  /** Set only if a default asked. */
  tool?: string;
  place: string;
  counter: CallCounter;
}

export type RuleStats = ReturnType<typeof statsOfRule>;

function statsOfRule({ counter, ...rule }: RuleCounter) {
  const { approved, denied, decided, medianSeconds } = counter;
  return {
    ...rule,
    asks: counter.ask,
    approved,
    denied,
    expired: counter.expired,
    granted: counter.granted,
    approval_rate: decided > 0 ? approved / decided : null,
    median_seconds: medianSeconds,
    rubber_stamp:
      denied === 0 &&
      counter.edited === 0 &&
      approved >= RUBBER_STAMP.approvals &&
      (medianSeconds ?? Infinity) < RUBBER_STAMP.seconds,
  };
}

export class CallsByRule {
  readonly #rules = new Map<string, RuleCounter>();

  add(row: CallRow): void {
    if (row.verdict !== "ask") return;
    const { rule, place } = row;
    const tool = DEFAULT_RULE.test(rule) ? row.tool : undefined;
    const key = JSON.stringify([rule, tool?.toLowerCase()]);
    const group = this.#rules.get(key) ?? {
      rule,
      tool,
      place,
      counter: new CallCounter(),
    };
    this.#rules.set(key, group);
    // A rule can move within the file, and its latest line is the useful one.
    group.place = place;
    group.counter.add(row);
  }

  /** The rule that asks most comes first. */
  stats(): RuleStats[] {
    return [...this.#rules.values()]
      .map(statsOfRule)
      .sort((a, b) => b.asks - a.asks);
  }
}

/** When each of the last `days` days began in the time zone, ending with today. */
export function dayStarts(days: number, zone: string, now: number): number[] {
  const today = DateTime.fromMillis(now, { zone });
  return Array.from({ length: days }, (_, index) =>
    today
      .minus({ days: days - 1 - index })
      .startOf("day")
      .toMillis(),
  );
}

export class CallsByDay {
  readonly total = new CallCounter();
  readonly days: { start: number; counter: CallCounter }[];

  constructor(starts: number[]) {
    this.days = starts.map((start) => ({ start, counter: new CallCounter() }));
  }

  add(row: CallRow): void {
    const at = Date.parse(row.at);
    const day = this.days.findLast(({ start }) => start <= at);
    if (!day) return;
    day.counter.add(row);
    this.total.add(row);
  }
}
