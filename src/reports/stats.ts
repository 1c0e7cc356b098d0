import type { Risk } from "../calls/call.ts";
import type { CallRow } from "./call-rows.ts";

/** A rubber stamp has this many approvals, no denial or edit, and a median under this many seconds. */
export const RUBBER_STAMP = { approvals: 10, seconds: 30 };

/** A setting asks about tools that have nothing else in common. */
const IS_DEFAULT = /^default_mode: |^\S+ is sensitive$/;
const DESTRUCTIVE = /delete|destroy|drop|erase|purge|remove|truncate|wipe/i;

/** However often it was approved, such a tool is never proposed for `always_run`. */
export function soundsDestructive(tool: string, risk?: Risk): boolean {
  return (
    risk === "destructive" || DESTRUCTIVE.test(tool.slice(tool.indexOf(".")))
  );
}

export interface RuleStats {
  rule: string;
  /** Set where no rule but a default asked, which is counted for each tool apart. */
  tool?: string;
  place: string;
  asks: number;
  approved: number;
  denied: number;
  expired: number;
  /** Released by a grant while they waited. Nobody decided these. */
  granted: number;
  /** Of those that a person decided. Null while there are none. */
  approval_rate: number | null;
  median_seconds: number | null;
  rubber_stamp: boolean;
}

type Tally = Omit<
  RuleStats,
  "approval_rate" | "median_seconds" | "rubber_stamp"
> & {
  /** How many decisions took each time. Two digits of a time are kept, which bounds the memory. */
  times: Map<number, number>;
  wasEdited?: boolean;
};

function tallyFor(row: CallRow, tallies: Map<string, Tally>): Tally {
  const { rule, place } = row;
  const tool = IS_DEFAULT.test(rule) ? row.tool : undefined;
  const key = tool ? JSON.stringify([rule, tool.toLowerCase()]) : rule;
  const tally = tallies.get(key) ?? {
    rule,
    tool,
    place,
    asks: 0,
    approved: 0,
    denied: 0,
    expired: 0,
    granted: 0,
    times: new Map(),
  };
  tally.place = place;
  tallies.set(key, tally);
  return tally;
}

function count(
  tally: Tally,
  { status, edits, grant, seconds_to_decide: seconds }: CallRow,
): void {
  tally.asks++;
  if (edits) tally.wasEdited = true;
  if (status === "expired") tally.expired++;
  if (grant) tally.granted++;
  if (grant || seconds === undefined) return;
  tally[status === "denied" ? "denied" : "approved"]++;
  const time = Number(seconds.toPrecision(2));
  tally.times.set(time, (tally.times.get(time) ?? 0) + 1);
}

function median(times: Tally["times"], total: number): number | null {
  let seen = 0;
  for (const [time, decisions] of [...times].sort(([a], [b]) => a - b)) {
    seen += decisions;
    if (seen >= total / 2) return time;
  }
  return null;
}

function summarise({ times, wasEdited, ...counts }: Tally): RuleStats {
  const { approved, denied } = counts;
  const decided = approved + denied;
  const seconds = median(times, decided);
  return {
    ...counts,
    approval_rate: decided > 0 ? approved / decided : null,
    median_seconds: seconds,
    rubber_stamp:
      denied === 0 &&
      !wasEdited &&
      approved >= RUBBER_STAMP.approvals &&
      (seconds ?? Infinity) < RUBBER_STAMP.seconds,
  };
}

/** By rule, the one that asks most first. */
export async function statsOf(
  batches: AsyncIterable<CallRow[]> | CallRow[][],
): Promise<RuleStats[]> {
  const tallies = new Map<string, Tally>();
  for await (const rows of batches) {
    for (const row of rows) {
      if (row.verdict === "ask") count(tallyFor(row, tallies), row);
    }
  }
  return [...tallies.values()].map(summarise).sort((a, b) => b.asks - a.asks);
}
