import { Readable } from "node:stream";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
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
import { type AuditExcerpt, auditPage } from "../pages/insights/audit.ts";
import { insightsPage, PERIODS } from "../pages/insights/insights.ts";
import { withQuery } from "../paths.ts";
import { type SignedIn, type Site, sendPage } from "../site.ts";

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

/** The page's script reloads it whenever the desk changes. It uses `?live=1`, which skips the slow reading of the ledger. */
const liveQuery = z.object({
  live: z.literal("1").optional().catch(undefined),
});
const withLiveAddress = (visit: SignedIn): SignedIn => ({
  ...visit,
  address: withQuery(visit.here, { live: 1 }),
});

async function excerptOf(
  rows: AsyncIterable<AuditRow> | AuditRow[],
): Promise<AuditExcerpt> {
  const latest: AuditRow[] = [];
  let total = 0;
  for await (const row of rows) {
    total++;
    if (latest.push(row) > AUDIT_SHOWN) latest.shift();
  }
  return { latest: latest.reverse(), total };
}

export function insightRoutes(app: FastifyInstance, site: Site): void {
  const { context } = site;

  app.get("/insights", async (request, reply) => {
    const visit = await site.signedIn(request, reply);
    const { days } = period.parse(request.query);
    const { live } = liveQuery.parse(request.query);
    const [insights, grants, limits, sources] = await Promise.all([
      live ? undefined : readInsights(context, visit.actor, days),
      listGrants(context, visit.actor),
      readLimits(context, visit.actor),
      readSources(context, visit.actor),
    ]);
    const overview = { days, insights, grants, limits, sources };
    return sendPage(reply, insightsPage(withLiveAddress(visit), overview));
  });

  const openAudit = async (request: FastifyRequest, reply: FastifyReply) => {
    const visit = await site.signedIn(request, reply);
    await asManager(context, visit.actor);
    const filter = readFields(auditFilter, request.query, "The address");
    const [since] = dayStarts(filter.days, visit.viewer.timezone, visit.now);
    const rows = rowsOf(readAudit(context, { ...filter, since }));
    return { visit, filter, rows };
  };

  app.get("/insights/audit", async (request, reply) => {
    const { visit, filter, rows } = await openAudit(request, reply);
    const excerpt = await excerptOf(
      liveQuery.parse(request.query).live ? [] : rows,
    );
    return sendPage(reply, auditPage(withLiveAddress(visit), excerpt, filter));
  });

  app.get("/insights/audit.csv", async (request, reply) => {
    const { rows } = await openAudit(request, reply);
    // A failure reaches Fastify through the stream, and breaks the download off.
    const csv = Readable.from(auditCsv(rows), { objectMode: false });
    return reply
      .type("text/csv; charset=utf-8")
      .header("cache-control", "no-store")
      .header("content-disposition", 'attachment; filename="audit.csv"')
      .send(csv);
  });
}
