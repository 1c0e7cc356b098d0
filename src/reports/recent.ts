// What the Activity page keeps in memory: counts of all recent calls, and the rows of the latest.
import { MINUTE } from "../time/duration.ts";
import type { CallRow, ChangeRow } from "./call-rows.ts";
import { sumOf, type VerdictCounts } from "./counter.ts";

export const LATEST_SHOWN = 100;
export const CHANGES_SHOWN = 5;

export interface AgentActivity extends VerdictCounts {
  agent: string;
  lastAt: number;
}

export type ActivityFilter = Partial<Pick<CallRow, "agent" | "verdict">>;

/** The key identifies a row on the page from one refresh to the next. */
export type KeyedRow = CallRow & { key: number };

interface AgentCalls {
  lastAt: number;
  byMinute: Map<number, VerdictCounts>;
  /** Kept for each verdict apart, so that a flood of allowed calls hides no blocked one. */
  latest: Record<CallRow["verdict"], KeyedRow[]>;
}

export class RecentCalls {
  /** The newest first. */
  changes: ChangeRow[] = [];
  readonly #agents = new Map<string, AgentCalls>();
  #lastKey = 0;

  add(row: CallRow | ChangeRow): void {
    if ("changed" in row) {
      this.changes = [row, ...this.changes].slice(0, CHANGES_SHOWN);
      return;
    }
    const calls: AgentCalls = this.#agents.get(row.agent) ?? {
      lastAt: 0,
      byMinute: new Map(),
      latest: { allow: [], ask: [], block: [] },
    };
    this.#agents.set(row.agent, calls);
    const at = Date.parse(row.at);
    calls.lastAt = Math.max(calls.lastAt, at);
    const minute = at - (at % MINUTE);
    const counts = calls.byMinute.get(minute) ?? { allow: 0, ask: 0, block: 0 };
    calls.byMinute.set(minute, counts);
    counts[row.verdict]++;
    const latest = calls.latest[row.verdict];
    // The arguments can be large, and the page shows only their preview.
    latest.push({ ...row, args: undefined, key: ++this.#lastKey });
    if (latest.length > LATEST_SHOWN) latest.shift();
  }

  forgetBefore(since: number): void {
    const isRecent = ({ at }: { at: string }) => Date.parse(at) >= since;
    this.changes = this.changes.filter(isRecent);
    for (const [agent, { lastAt, byMinute, latest }] of this.#agents) {
      if (lastAt < since) this.#agents.delete(agent);
      for (const minute of byMinute.keys()) {
        if (minute + MINUTE <= since) byMinute.delete(minute);
      }
      for (const verdict of ["allow", "ask", "block"] as const) {
        latest[verdict] = latest[verdict].filter(isRecent);
      }
    }
  }

  /** Sorted by name, so that an agent's Pause button does not move. */
  agents(): AgentActivity[] {
    return [...this.#agents]
      .map(([agent, { lastAt, byMinute }]) => ({
        agent,
        lastAt,
        ...sumOf([...byMinute.values()]),
      }))
      .sort((a, b) => a.agent.localeCompare(b.agent));
  }

  /** The newest first. */
  latest({ agent, verdict }: ActivityFilter): KeyedRow[] {
    return [...this.#agents.values()]
      .flatMap(({ latest }) => Object.values(latest).flat())
      .filter((row) => !agent || row.agent === agent)
      .filter((row) => !verdict || row.verdict === verdict)
      .sort((a, b) => b.key - a.key)
      .slice(0, LATEST_SHOWN);
  }
}
