// The one stream of past calls. Held calls and stored allows come from the ledger, and the rest from the call log.
import {
  CALL_LOG_KEY,
  type LoggedCall,
  lastLoggedCall,
} from "../../ledger/call-log.ts";
import {
  type CallRow,
  type ChangeRow,
  outcomeFields,
  rowOfCall,
  rowOfEvent,
} from "../../reports/call-rows.ts";
import { filterOf, type LogQuery } from "../../reports/query.ts";
import { mergeByTime, type Report } from "../../reports/stream.ts";
import {
  type Cursor,
  findCall,
  isAfterPeriod,
  ledgerPages,
  type ReportContext,
  startFor,
} from "./period.ts";

async function withOutcome(context: ReportContext, row: CallRow | ChangeRow) {
  const call = "verdict" in row && (await findCall(context, row.id));
  return call ? { ...row, ...outcomeFields(call) } : row;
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
  { ledger }: ReportContext,
  cursor: Cursor,
  query: LogQuery,
) {
  const isWanted = filterOf(query);
  for await (const entry of ledger.stream(CALL_LOG_KEY, `(${cursor.id}`)) {
    const [id, fields] = entry;
    const call: LoggedCall = JSON.parse(fields.at(-1) ?? "");
    if (isAfterPeriod(id, call.at, query.until)) {
      cursor.id = (await lastLoggedCall(ledger)) ?? id;
      return;
    }
    cursor.id = id;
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
