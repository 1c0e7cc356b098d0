// The one stream of past calls. Held calls and stored allows come from the ledger, and the rest from the call log.
import {
  type CallRow,
  type ChangeRow,
  outcomeOf,
  rowOfCall,
  rowOfEvent,
} from "../../reports/call-rows.ts";
import { filterOf, type LogQuery } from "../../reports/query.ts";
import { mergeByTime, type Report } from "../../reports/stream.ts";
import {
  type Cursor,
  findCall,
  ledgerPages,
  loggedCalls,
  type ReportContext,
  startFor,
} from "./period.ts";

async function withOutcome(context: ReportContext, row: CallRow | ChangeRow) {
  const call = "verdict" in row && (await findCall(context, row.id));
  return call ? { ...row, ...outcomeOf(call) } : row;
}

async function* rowsOfLedger(
  context: ReportContext,
  cursor: Cursor,
  query: LogQuery,
) {
  const isWanted = filterOf(query);
  for await (const page of ledgerPages(context, cursor, query.until)) {
    const rows = page
      .flatMap(({ event }) => rowOfEvent(event) ?? [])
      .filter((row) => "verdict" in row || query.changes === "true")
      .filter(isWanted);
    yield* await Promise.all(rows.map((row) => withOutcome(context, row)));
  }
}

async function* rowsOfCallLog(
  context: ReportContext,
  cursor: Cursor,
  query: LogQuery,
) {
  const isWanted = filterOf(query);
  for await (const call of loggedCalls(context, cursor, query.until)) {
    const row = rowOfCall(call);
    if (isWanted(row)) yield row;
  }
}

/** Every call with its verdict and, if the query asks for them, the edits of the policy and the team file. */
export async function* readLog(
  context: ReportContext,
  query: LogQuery,
): Report<CallRow | ChangeRow> {
  const start = startFor(query.since);
  const [ledgerId = start, callLogId = start] = query.after?.split(" ") ?? [];
  const inLedger = { id: ledgerId };
  const inCallLog = { id: callLogId };
  yield* mergeByTime(
    rowsOfLedger(context, inLedger, query),
    rowsOfCallLog(context, inCallLog, query),
  );
  yield { end: `${inLedger.id} ${inCallLog.id}` };
}
