import { CALL_LOG_KEY, CALL_LOG_LENGTH } from "../../ledger/call-log.ts";
import { timeOfEntry } from "../../ledger/entry-ids.ts";
import { orUnavailable } from "../../ledger/redis/connection.ts";
import { findingsOf, sources } from "../../ledger/views/views.ts";
import type { CallRow } from "../../reports/call-rows.ts";
import { filterOf, rowsOf } from "../../reports/query.ts";
import { type RuleStats, statsOf } from "../../reports/stats.ts";
import { type Suggestions, suggest } from "../../reports/suggest/suggest.ts";
import { dayStarts, Trends } from "../../reports/trends.ts";
import type { Actor } from "../../team/actor.ts";
import { asManager } from "../access/identify.ts";
import type { Context } from "../context.ts";
import { faultId, openFaults } from "../findings/faults.ts";
import { lastRuns } from "../findings/last-runs.ts";
import { silenceKey } from "../findings/report.ts";
import { readLog } from "./look-back.ts";

export interface Insights {
  trends: Trends;
  rules: RuleStats[];
  suggested: Suggestions;
  /** Set when the capped log has dropped calls of the period: it is whole from this time on. */
  wholeSince?: number;
}

export interface SourceStanding {
  source: string;
  ranAt?: number;
  expectEvery?: number;
  isSilent: boolean;
  /** How many its latest run holds. */
  findings: number;
}

async function logCutAt({ ledger }: Context): Promise<number> {
  const length = await orUnavailable(ledger.redis.xlen(CALL_LOG_KEY));
  if (length < CALL_LOG_LENGTH) return 0;
  const { value } = await ledger.stream(CALL_LOG_KEY, "-").next();
  return timeOfEntry(value[0]);
}

/** The last `days` days of the record, by the reader's own calendar. For managers. */
export async function readInsights(
  context: Context,
  actor: Actor,
  days: number,
): Promise<Insights> {
  const { person } = await asManager(context, actor);
  const { team, policy } = context.config;
  const zone = team.people.get(person)?.timezone ?? "UTC";
  const trends = new Trends(dayStarts(days, zone, context.now()));
  const { since } = trends;
  const asked: CallRow[] = [];
  // One reading serves the plots, the rules and the suggestions.
  async function* chosen() {
    for await (const row of rowsOf(readLog(context, { since }))) {
      trends.add(row);
      if (row.verdict === "ask") asked.push({ ...row, args: undefined });
      yield row;
    }
  }
  const suggested = await suggest(policy, {
    chosen,
    all: () => rowsOf(readLog(context, {})),
    isChosen: filterOf({ since }),
  });
  const cutAt = await logCutAt(context);
  const wholeSince = cutAt > since ? cutAt : undefined;
  return { trends, rules: await statsOf([asked]), suggested, wholeSince };
}

/** Every source that has reported or is expected to, the silent ones first. For managers. */
export async function readSources(
  context: Context,
  actor: Actor,
): Promise<SourceStanding[]> {
  await asManager(context, actor);
  const { ledger, config } = context;
  const [owned, runs, faults] = await Promise.all([
    ledger.getAll(sources),
    ledger.getAll(lastRuns),
    openFaults(context),
  ]);
  const names = new Set([...owned.keys(), ...config.team.sources.keys()]);
  const standings = [...names].sort().map(async (source) => ({
    source,
    ranAt: runs.get(source)?.ranAt,
    expectEvery: config.team.sources.get(source)?.expectEvery,
    isSilent: faults.some(({ id }) => id === faultId(silenceKey(source))),
    findings: await ledger.count(findingsOf(source)),
  }));
  return (await Promise.all(standings)).sort(
    (a, b) => Number(b.isSilent) - Number(a.isSilent),
  );
}
