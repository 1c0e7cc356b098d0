import { Readable } from "node:stream";
import { z } from "zod";
import { readFields } from "../../../src/input/fields.ts";
import { asManager } from "../../../src/operations/access/identify.ts";
import { readAudit } from "../../../src/operations/oversight/audit.ts";
import { listGrants } from "../../../src/operations/oversight/grants.ts";
import {
  readInsights,
  readSources,
} from "../../../src/operations/oversight/insights.ts";
import { readLimits } from "../../../src/operations/oversight/limits.ts";
import type { AuditRow } from "../../../src/reports/audit-rows.ts";
import { auditCsv } from "../../../src/reports/csv.ts";
import { auditQuery } from "../../../src/reports/query.ts";
import { dayStarts } from "../../../src/reports/stats.ts";
import { rowsOf } from "../../../src/reports/stream.ts";
import { auditPage } from "../pages/insights/audit.ts";
import { insightsPage, PERIODS } from "../pages/insights/insights.ts";
import { withQuery } from "../paths.ts";
import type { PageRequest, Router } from "./router.ts";

const AUDIT_SHOWN = 200;

/** A mistyped period shows the default one rather than an error. */
const periodAmong = (periods: number[]) =>
  z.coerce
    .number()
    .refine((days) => periods.includes(days))
    .catch(30);
const period = z.object({ days: periodAmong(PERIODS) });
const auditFilter = auditQuery
  .pick({ person: true, agent: true, tool: true })
  .extend({ days: periodAmong([...PERIODS, 0]) });

/**
 * The script reloads a page whenever the desk changes. These pages send it to `?live=1`, which skips
 * the slow reading of the ledger.
 */
const withLiveAddress = (visit: PageRequest): PageRequest => ({
  ...visit,
  address: withQuery(visit.here, { live: 1 }),
});
const liveQuery = z.object({ live: z.literal("1") });
const isLive = ({ query }: PageRequest) => liveQuery.safeParse(query).success;

async function openAudit({ context, actor, viewer, now, query }: PageRequest) {
  await asManager(context, actor);
  const filter = readFields(auditFilter, query, "The address");
  const [since] = dayStarts(filter.days, viewer.timezone, now);
  return { filter, rows: rowsOf(readAudit(context, { ...filter, since })) };
}

export function insightRoutes(router: Router): void {
  router.page("/insights", async (visit) => {
    const { context, actor } = visit;
    const { days } = period.parse(visit.query);
    const [insights, grants, limits, sources] = await Promise.all([
      isLive(visit) ? undefined : readInsights(context, actor, days),
      listGrants(context, actor),
      readLimits(context, actor),
      readSources(context, actor),
    ]);
    const overview = { days, insights, grants, limits, sources };
    return insightsPage(withLiveAddress(visit), overview);
  });

  router.page("/insights/audit", async (visit) => {
    const { filter, rows } = await openAudit(visit);
    const latest: AuditRow[] = [];
    let total = 0;
    for await (const row of isLive(visit) ? [] : rows) {
      total++;
      if (latest.push(row) > AUDIT_SHOWN) latest.shift();
    }
    return auditPage(withLiveAddress(visit), latest.reverse(), total, filter);
  });

  router.get("/insights/audit.csv", async (visit, reply) => {
    const { rows } = await openAudit(visit);
    // A failure reaches Fastify through the stream, and breaks the download off.
    const csv = Readable.from(auditCsv(rows), { objectMode: false });
    return reply
      .type("text/csv; charset=utf-8")
      .header("cache-control", "no-store")
      .header("content-disposition", 'attachment; filename="audit.csv"')
      .send(csv);
  });
}
