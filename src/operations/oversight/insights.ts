import { CALL_LOG_KEY, CALL_LOG_LENGTH } from "../../ledger/call-log.ts";
import { timeOfEntry } from "../../ledger/entry-ids.ts";
import { orUnavailable } from "../../ledger/redis/connection.ts";
import { findingsOf, sources } from "../../ledger/views/views.ts";
import { filterOf } from "../../reports/query.ts";
import {
  CallsByDay,
  CallsByRule,
  dayStarts,
  type RuleStats,
} from "../../reports/stats.ts";
import { callsOf } from "../../reports/stream.ts";
import { type Suggestions, suggest } from "../../reports/suggest/suggest.ts";
import type { Actor } from "../../team/actor.ts";
import { asManager } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { faultId, openFaults } from "../findings/faults.ts";
import { lastRuns } from "../findings/owners.ts";
import { silenceKey } from "../findings/report.ts";
import { readLog } from "./log.ts";

export interface Insights {
  byDay: CallsByDay;
  rules: RuleStats[];
  suggested: Suggestions;
  /** Set if the call log was full and dropped calls of the period. It is complete from this time on. */
  completeSince?: number;
}

export interface SourceStatus {
  source: string;
  ranAt?: number;
  expectEvery?: number;
  isSilent: boolean;
  /** How many findings its latest run reported. */
  findings: number;
}

/** The time of the call log's oldest entry if the log is full, and otherwise 0. */
async function logCutAt({ ledger }: Context): Promise<number> {
  const length = await orUnavailable(ledger.redis.xlen(CALL_LOG_KEY));
  const oldest = await ledger.firstFrom("-", CALL_LOG_KEY);
  return oldest && length >= CALL_LOG_LENGTH ? timeOfEntry(oldest[0]) : 0;
}

/** The last `days` days of the record, in the reader's time zone. For managers. */
export async function readInsights(
  context: Context,
  actor: Actor,
  days: number,
): Promise<Insights> {
  const { person } = await asManager(context, actor);
  const { team, policy } = context.config;
  const zone = team.people.get(person)?.timezone ?? "UTC";
  const starts = dayStarts(days, zone, context.now());
  const [since = 0] = starts;
  const byDay = new CallsByDay(starts);
  const byRule = new CallsByRule();
  // One reading serves the plots, the rules and the suggestions.
  async function* chosen() {
    for await (const row of callsOf(readLog(context, { since }))) {
      byDay.add(row);
      byRule.add(row);
      yield row;
    }
  }
  const suggested = await suggest(policy, {
    chosen,
    all: () => callsOf(readLog(context, {})),
    isChosen: filterOf({ since }),
  });
  const cutAt = await logCutAt(context);
  const completeSince = cutAt > since ? cutAt : undefined;
  return { byDay, rules: byRule.stats(), suggested, completeSince };
}

/** Every source that has reported or is expected to, the silent ones first. For managers. */
export async function readSources(
  context: Context,
  actor: Actor,
): Promise<SourceStatus[]> {
  await asManager(context, actor);
  const { ledger, config } = context;
  const [owned, runs, faults] = await Promise.all([
    ledger.getAll(sources),
    ledger.getAll(lastRuns),
    openFaults(context),
  ]);
  const names = new Set([...owned.keys(), ...config.team.sources.keys()]);
  const statuses = [...names].sort().map(async (source) => ({
    source,
    ranAt: runs.get(source)?.ranAt,
    expectEvery: config.team.sources.get(source)?.expectEvery,
    isSilent: faults.some(({ id }) => id === faultId(silenceKey(source))),
    findings: await ledger.count(findingsOf(source)),
  }));
  return (await Promise.all(statuses)).sort(
    (a, b) => Number(b.isSilent) - Number(a.isSilent),
  );
}
