// The record, as streams. These check nobody's authority: the API lets only managers at them.

import { type AuditRow, auditRowOf, withCall } from "../../audit/audit-rows.ts";
import {
  type CallRow,
  rowOfHold,
  rowOfLogged,
  rowOfPass,
} from "../../audit/call-rows.ts";
import {
  type AuditQuery,
  type End,
  filterOf,
  type LogQuery,
} from "../../audit/query.ts";
import { asOf } from "../../holds/deadlines.ts";
import { isBirth } from "../../holds/events.ts";
import { CALL_LOG_KEY } from "../../ledger/call-log.ts";
import { findings, holdArgs, holds, passes } from "../../ledger/views.ts";
import { DAY } from "../../time/duration.ts";
import type { Context } from "../context.ts";

/** Where a stream has been read to. */
interface Cursor {
  id: string;
}

/** Entries are numbered by Redis's clock and stamped by ours, so reading starts well before. */
function startFor(since = 0): string {
  return `${Math.max(Math.min(since, Date.now()) - DAY, 0)}-0`;
}

/** Maps a stream some items at a time, so that their reads of Redis go together. */
async function* inBatches<T, U>(
  items: AsyncIterable<T>,
  map: (item: T) => Promise<U | undefined>,
) {
  let batch: T[] = [];
  const mapped = async () =>
    (await Promise.all(batch.map(map))).filter((one) => one !== undefined);
  for await (const item of items) {
    if (batch.push(item) < 50) continue;
    yield* await mapped();
    batch = [];
  }
  yield* await mapped();
}

async function holdNow(context: Context, id: string) {
  const hold = await context.ledger.get(holds, id);
  return hold && asOf(hold, context.now());
}

function storedCalls(
  context: Context,
  cursor: Cursor,
): AsyncGenerator<CallRow> {
  return inBatches(
    context.ledger.entries(`(${cursor.id}`),
    async ({ id, event }) => {
      cursor.id = id;
      if (event.type === "call.passed") {
        const pass = await context.ledger.get(passes, event.pass.id);
        return pass && rowOfPass(pass, event.args);
      }
      if (!isBirth(event)) return undefined;
      const hold = await holdNow(context, event.opening.id);
      return hold && rowOfHold(event, hold);
    },
  );
}

async function* loggedCalls(
  context: Context,
  cursor: Cursor,
): AsyncGenerator<CallRow> {
  for await (const [id, fields] of context.ledger.stream(
    CALL_LOG_KEY,
    `(${cursor.id}`,
  )) {
    cursor.id = id;
    yield rowOfLogged(JSON.parse(fields.at(-1) ?? ""));
  }
}

async function* byTime(
  one: AsyncGenerator<CallRow>,
  other: AsyncGenerator<CallRow>,
) {
  let waiting = await other.next();
  for await (const row of one) {
    for (
      ;
      !waiting.done && waiting.value.at <= row.at;
      waiting = await other.next()
    ) {
      yield waiting.value;
    }
    yield row;
  }
  if (!waiting.done) yield waiting.value;
  yield* other;
}

/** Every call and its verdict, oldest first. */
export async function* readLog(
  context: Context,
  query: LogQuery,
): AsyncGenerator<CallRow | End> {
  const start = startFor(query.since);
  const [inLedger = start, inLog = start] = query.after?.split(" ") ?? [];
  const held = { id: inLedger };
  const unheld = { id: inLog };
  const isWanted = filterOf(query);
  for await (const row of byTime(
    storedCalls(context, held),
    loggedCalls(context, unheld),
  )) {
    if (isWanted(row)) yield row;
  }
  yield { end: `${held.id} ${unheld.id}` };
}

async function withSubject(context: Context, row: AuditRow): Promise<AuditRow> {
  if (!row.id) return row;
  const [hold, pass, args, finding] = await Promise.all([
    holdNow(context, row.id),
    context.ledger.get(passes, row.id),
    context.ledger.get(holdArgs, row.id),
    context.ledger.get(findings, row.id),
  ]);
  const call = hold ?? pass;
  if (call) return withCall(row, call, args);
  return { ...row, detail: row.detail ?? finding?.report.title };
}

/** Who decided what, oldest first. */
export async function* readAudit(
  context: Context,
  query: AuditQuery,
): AsyncGenerator<AuditRow | End> {
  const { person } = query;
  const rows = inBatches(
    context.ledger.entries(startFor(query.since)),
    async ({ event }) => {
      const row = auditRowOf(event);
      const isTheirs = !person || row?.person?.split(", ").includes(person);
      return row && isTheirs ? withSubject(context, row) : undefined;
    },
  );
  const isWanted = filterOf(query);
  for await (const row of rows) if (isWanted(row)) yield row;
  yield { end: "audit" };
}
