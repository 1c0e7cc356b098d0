// Reads the audit: a row for each event of the ledger, with the call or finding that it is about.
import type { Args } from "../../calls/call.ts";
import { iso } from "../../holds/answer.ts";
import { entryOf, type LedgerEvent } from "../../ledger/events.ts";
import { findings, holdArgs } from "../../ledger/views/views.ts";
import {
  type AuditRow,
  addCall,
  auditRowOf,
  SEAL_BROKEN,
} from "../../reports/audit-rows.ts";
import type { StoredCall } from "../../reports/call-rows.ts";
import { couldChangeAfter, ItemHistory } from "../../reports/item-history.ts";
import { type AuditQuery, filterOf } from "../../reports/query.ts";
import type { Report } from "../../reports/stream.ts";
import { DAY } from "../../time/duration.ts";
import { findSealFault, isBroken } from "./audit-seal.ts";
import {
  findCall,
  ledgerPages,
  type ReportContext,
  startFor,
} from "./period.ts";

/** An event, with what is stored today about its call or finding. */
interface Found {
  event: LedgerEvent;
  /** Absent if the event is outside the period, or only bookkeeping. */
  row?: AuditRow;
  call?: StoredCall;
  args?: Args;
  title?: string;
}

async function lookUp(
  context: ReportContext,
  event: LedgerEvent,
  { since = 0, until = Infinity }: AuditQuery,
): Promise<Found> {
  const { ledger } = context;
  if (event.at < since || event.at > until) return { event };
  const row = auditRowOf(event);
  if (!row?.id) return { event, row };
  const call = await findCall(context, row.id);
  if (!call) {
    const finding = await ledger.get(findings, row.id);
    return { event, row, title: finding?.report.title };
  }
  const args =
    "args" in event ? event.args : await ledger.get(holdArgs, row.id);
  return { event, row, call, args };
}

/** The time from which events must be followed, to know the rule and edits that this event's hold had. */
function historyNeededSince({ event, call }: Found, history: ItemHistory) {
  const isUnfollowedHold =
    call && "state" in call && !history.versionOf(call.id);
  return isUnfollowedHold && couldChangeAfter(call, event)
    ? call.openedAt
    : Infinity;
}

async function readHistory(
  { ledger }: ReportContext,
  since: number,
  beforeId?: string,
) {
  const history = new ItemHistory();
  const range = { from: startFor(since), to: `(${beforeId}` };
  for await (const page of ledger.pages(range)) {
    for (const raw of page) history.follow(entryOf(raw).event);
  }
  return history;
}

async function* rowsOfEvents(context: ReportContext, query: AuditQuery) {
  const cursor = { id: startFor(query.since) };
  let history = new ItemHistory();
  let followedSince = query.since ?? 0;
  for await (const page of ledgerPages(context, cursor, query.until)) {
    const found = await Promise.all(
      page.map(({ event }) => lookUp(context, event, query)),
    );
    const neededSince = Math.min(
      ...found.map((one) => historyNeededSince(one, history)),
    );
    if (neededSince < followedSince) {
      // A hold opened before the period. Going back to the start of its day makes a repeat of this rare.
      followedSince = neededSince - (neededSince % DAY);
      history = await readHistory(context, followedSince, page[0]?.id);
    }
    history.forgetDenialsExpiredBy(page[0]?.event.at ?? 0);
    for (const { event, row, call, args, title } of found) {
      history.follow(event);
      if (row?.id) row.detail ??= history.titleOf(row.id) ?? title;
      if (row && call) addCall(row, call, args, history.versionOf(call.id));
      if (row) yield row;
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
  const isWanted = filterOf(query);
  for await (const row of withoutGrantVotes(rowsOfEvents(context, query))) {
    if (isWanted(row)) yield row;
  }
  const fault = await findSealFault(context, query);
  if (fault && isBroken(fault, context)) {
    yield { at: iso(context.now()), event: SEAL_BROKEN, detail: fault.message };
  }
  yield { end: "audit", warning: fault?.message };
}
