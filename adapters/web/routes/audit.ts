import { Readable } from "node:stream";
import { DateTime } from "luxon";
import { z } from "zod";
import { readFields } from "../../../src/input/fields.ts";
import { asManager } from "../../../src/operations/access/identify.ts";
import { readAudit } from "../../../src/operations/oversight/audit.ts";
import { Refusal } from "../../../src/refusal.ts";
import { type AuditRow, SEAL_BROKEN } from "../../../src/reports/audit-rows.ts";
import { auditCsv } from "../../../src/reports/csv.ts";
import { auditQuery } from "../../../src/reports/query.ts";
import { rowsOf } from "../../../src/reports/stream.ts";
import {
  type AuditFilter,
  auditPage,
  ROWS_ON_A_PAGE,
} from "../pages/insights/audit.ts";
import { PERIODS } from "../pages/insights/insights.ts";
import { isLive, withLiveAddress } from "./insights.ts";
import type { PageRequest, Router } from "./router.ts";

const DEFAULT_DAYS = 30;

const day = z
  .literal("")
  .or(z.iso.date("must be a day, like 2027-01-15"))
  .optional();
const auditParams = auditQuery
  .pick({ q: true, person: true, agent: true, tool: true })
  .extend({
    since: day,
    until: day,
    /** 0 is the whole record. */
    days: z.coerce
      .number()
      .refine((days) => [0, ...PERIODS].includes(days))
      .optional()
      .catch(undefined),
    /** The number of the page's newest row. Rows count from the oldest, so new events shift no page. */
    upto: z.coerce.number().int().min(1).optional().catch(undefined),
  });

async function openAudit({ context, actor, viewer, now, query }: PageRequest) {
  await asManager(context, actor);
  const {
    days: asked,
    upto,
    ...given
  } = readFields(auditParams, query, "The address");
  const zone = viewer.timezone;
  // A search is for something of unknown age, so it covers the whole record.
  const days = asked ?? (given.q || given.until ? 0 : DEFAULT_DAYS);
  const first = DateTime.fromMillis(now, { zone }).minus({ days: days - 1 });
  const ofDays = days > 0 ? first.toFormat("yyyy-MM-dd") : "";
  const filter: AuditFilter = { ...given, since: given.since ?? ofDays };

  const dayOf = (text?: string) =>
    text ? DateTime.fromISO(text, { zone }) : undefined;
  const since = dayOf(filter.since)?.toMillis();
  const until = dayOf(filter.until)?.endOf("day").toMillis();
  if (since && until && since > until)
    throw new Refusal("invalid", "“From” is after “To”. Swap the two days.");
  const rows = rowsOf(readAudit(context, { ...filter, since, until }));
  return { filter, upto, rows };
}

export function auditRoutes(router: Router): void {
  router.page("/insights/audit", async (visit) => {
    const { filter, upto = Infinity, rows } = await openAudit(visit);
    const shown: AuditRow[] = [];
    let total = 0;
    let isBroken = false;
    for await (const row of isLive(visit) ? [] : rows) {
      isBroken ||= row.event === SEAL_BROKEN;
      if (++total <= upto && shown.push(row) > ROWS_ON_A_PAGE) shown.shift();
    }
    return auditPage(withLiveAddress(visit), {
      rows: shown.reverse(),
      upto: Math.min(upto, total),
      total,
      isBroken,
      filter,
    });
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
