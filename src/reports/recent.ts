import { DAY, MINUTE } from "../time/duration.ts";
import type { CallRow } from "./call-rows.ts";
import type { ChangeRow } from "./change-rows.ts";

export const RECENT = DAY;
export const LATEST_SHOWN = 100;
export const CHANGES_SHOWN = 5;

export type Counts = Record<CallRow["verdict"], number>;

export interface AgentActivity extends Counts {
  agent: string;
  lastAt: number;
}

export interface ActivityFilter {
  agent?: string;
  verdict?: CallRow["verdict"];
}

/** A call, with a key that stays the same from one reading to the next. */
export type RecentCall = Omit<CallRow, "args"> & { key: number };

/** One agent's calls of one verdict. Each has its own, so a flood of reads hides no block. */
interface Lane extends Required<ActivityFilter> {
  latest: RecentCall[];
  byMinute: Map<number, number>;
  lastAt: number;
}

/** The last day's calls: all of them counted, and the latest kept. */
export class RecentCalls {
  readonly #lanes = new Map<string, Lane>();
  #changes: ChangeRow[] = [];
  #added = 0;

  addChange(row: ChangeRow): void {
    this.#changes = [row, ...this.#changes].slice(0, CHANGES_SHOWN);
  }

  /** The newest first. */
  changes(): ChangeRow[] {
    return this.#changes;
  }

  add({ args: _args, ...row }: CallRow): void {
    const { agent, verdict } = row;
    const name = `${verdict} ${agent}`;
    const lane: Lane = this.#lanes.get(name) ?? {
      agent,
      verdict,
      latest: [],
      byMinute: new Map(),
      lastAt: 0,
    };
    this.#lanes.set(name, lane);
    const at = Date.parse(row.at);
    const minute = at - (at % MINUTE);
    lane.byMinute.set(minute, (lane.byMinute.get(minute) ?? 0) + 1);
    lane.lastAt = Math.max(lane.lastAt, at);
    lane.latest.push({ ...row, key: ++this.#added });
    if (lane.latest.length > LATEST_SHOWN) lane.latest.shift();
  }

  forgetBefore(since: number): void {
    this.#changes = this.#changes.filter(({ at }) => Date.parse(at) >= since);
    for (const [name, lane] of this.#lanes) {
      if (lane.lastAt < since) this.#lanes.delete(name);
      lane.latest = lane.latest.filter(({ at }) => Date.parse(at) >= since);
      for (const minute of lane.byMinute.keys()) {
        if (minute + MINUTE <= since) lane.byMinute.delete(minute);
      }
    }
  }

  /** By name, so that an agent's Pause stays where it is. */
  agents(): AgentActivity[] {
    const agents = new Map<string, AgentActivity>();
    for (const { agent, verdict, byMinute, lastAt } of this.#lanes.values()) {
      const blank = { agent, allow: 0, ask: 0, block: 0, lastAt };
      const one = agents.get(agent) ?? blank;
      for (const calls of byMinute.values()) one[verdict] += calls;
      agents.set(agent, { ...one, lastAt: Math.max(one.lastAt, lastAt) });
    }
    return [...agents.values()].sort((a, b) => a.agent.localeCompare(b.agent));
  }

  /** The newest first. */
  latest({ agent, verdict }: ActivityFilter): RecentCall[] {
    return [...this.#lanes.values()]
      .filter((lane) => !agent || lane.agent === agent)
      .filter((lane) => !verdict || lane.verdict === verdict)
      .flatMap((lane) => lane.latest)
      .sort((a, b) => b.key - a.key)
      .slice(0, LATEST_SHOWN);
  }
}
