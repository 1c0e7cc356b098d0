// Reads the audit: a row for each event of the ledger, with the call or finding that it is about.
import { isHold } from "../../holds/allowed-call.ts";
import { iso } from "../../holds/answer.ts";
import { type Entry, entryOf } from "../../ledger/events.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { grants } from "../../ledger/views/grants.ts";
import { findings, holdArgs } from "../../ledger/views/views.ts";
import {
  type AuditRow,
  addCall,
  addNames,
  auditRowOf,
  SEAL_BROKEN,
} from "../../reports/audit-rows.ts";
import { ItemHistory } from "../../reports/item-history.ts";
import { type AuditQuery, filterOf, searchOf } from "../../reports/query.ts";
import type { Report } from "../../reports/stream.ts";
import { DAY } from "../../time/duration.ts";
import { findSealFault, isBroken } from "./audit-seal.ts";
import {
  findCall,
  ledgerPages,
  type ReportContext,
  startFor,
} from "./period.ts";

/** The entry's row if it has one in the period, with what is stored today about its call or finding. */
async function lookUp(
  context: ReportContext,
  entry: Entry,
  { since = 0, until = Infinity }: AuditQuery,
) {
  const { ledger } = context;
  const { event } = entry;
  const row =
    event.at >= since && event.at <= until ? auditRowOf(event) : undefined;
  if (row && event.type === "grant.ended") {
    const grant = await ledger.get(grants, event.id);
    if (grant) addNames(row, grant);
  }
  if (!row?.id) return { entry, row };
  const call = await findCall(context, row.id);
  if (!call) return { entry, row, finding: await ledger.get(findings, row.id) };
  const args =
    "args" in event ? event.args : await ledger.get(holdArgs, row.id);
  return { entry, row, call, args };
}

/** Follows the events before an entry, from the start of the day of `time`. A whole day makes a second read rare. */
async function readHistory(ledger: Ledger, time: number, entryId: string) {
  const since = time - (time % DAY);
  const history = new ItemHistory(since);
  const range = { from: startFor(since), to: `(${entryId}` };
  for await (const page of ledger.pages(range)) {
    for (const raw of page) history.follow(entryOf(raw).event);
  }
  return history;
}

async function* rowsOfEvents(context: ReportContext, query: AuditQuery) {
  const cursor = { id: startFor(query.since) };
  let history = new ItemHistory(query.since);
  for await (const page of ledgerPages(context, cursor, query.until)) {
    history.forgetDenialsExpiredBy(page[0]?.event.at ?? 0);
    const found = await Promise.all(
      page.map((entry) => lookUp(context, entry, query)),
    );
    for (const { entry, row, call, args, finding } of found) {
      if (call && isHold(call) && history.hasMissed(call, entry.event))
        history = await readHistory(context.ledger, call.openedAt, entry.id);
      history.follow(entry.event);
      if (!row) continue;
      if (call) addCall(row, call, args, history.holds.get(call.id));
      else if (row.id)
        row.detail ??= history.titles.get(row.id) ?? finding?.report.title;
      yield row;
    }
  }
}

/** A release by a grant is stored as its maker's vote and then an approval, but nobody voted on that call. */
async function* withoutGrantVotes(rows: AsyncIterable<AuditRow>) {
  let vote: AuditRow | undefined;
  for await (const row of rows) {
    const isRelease =
      row.event === "approved" && row.grant && row.id === vote?.id;
    if (vote && !isRelease) yield vote;
    vote = row.event === "voted" ? row : undefined;
    if (!vote) yield row;
  }
  if (vote) yield vote;
}

/** Who decided what. A broken seal adds a last row that no filter removes, so that every export shows it. */
export async function* readAudit(
  context: ReportContext,
  query: AuditQuery,
): Report<AuditRow> {
  const [isWanted, isFound] = [filterOf(query), searchOf(query)];
  for await (const row of withoutGrantVotes(rowsOfEvents(context, query))) {
    if (isWanted(row) && isFound(row)) yield row;
  }
  const fault = await findSealFault(context, query);
  if (fault && isBroken(fault, context)) {
    yield { at: iso(context.now()), event: SEAL_BROKEN, detail: fault.message };
  }
  yield { end: "audit", warning: fault?.message };
}
