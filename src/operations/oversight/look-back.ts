// The record, as streams. These check nobody's authority: the API lets only managers at them.

import { iso } from "../../holds/answer.ts";
import { isOpening } from "../../holds/events.ts";
import {
  CALL_LOG_KEY,
  type LoggedCall,
  lastLoggedCall,
} from "../../ledger/call-log.ts";
import { NO_ENTRY } from "../../ledger/entry-ids.ts";
import { type Entry, entryOf, type RawEntry } from "../../ledger/events.ts";
import { type AuditRow, SEAL_BROKEN } from "../../reports/audit-rows.ts";
import { type Batches, byTime, oneByOne } from "../../reports/batches.ts";
import {
  type CallRow,
  rowOfHold,
  rowOfLogged,
  rowOfPass,
} from "../../reports/call-rows.ts";
import { type ChangeRow, rowsOfChange } from "../../reports/change-rows.ts";
import {
  type AuditQuery,
  filterOf,
  type LogQuery,
  type Narrowing,
  withoutOthersHolds,
} from "../../reports/query.ts";
import { Standing } from "../../reports/standing.ts";
import { isPast, startFor, stretchesOf } from "../../reports/stretches.ts";
import type { Context } from "../context.ts";
import { AuditReader } from "./audit-reader.ts";
import { isBroken, sealFaultIn } from "./audit-seal.ts";

/** All that reading the record needs. */
export type Reading = Pick<Context, "ledger" | "now" | "keyStore"> & {
  /** How many entries to ask Redis for at once. */
  page?: number;
};

/** Where a stream has been read to. */
interface Cursor {
  id: string;
}

/** The ledger from the cursor on, as far as entries up to `until` can lie. */
async function* stretchesUpTo(
  { ledger, page }: Reading,
  cursor: Cursor,
  query: Narrowing,
): AsyncGenerator<Entry[]> {
  const { until } = query;
  const from = `(${cursor.id}`;
  await ledger.archive.checkRange({
    // No entry has that id, so from there is the whole ledger.
    from: cursor.id === NO_ENTRY ? "-" : from,
    to: until === undefined ? "+" : String(Math.max(until, 0)),
  });
  const pages = ledger.pages({ from, count: page });
  // Only the event after a vote tells whether a person cast it or a grant did.
  const needsNext = ({ event }: Entry) => event.type === "hold.voted";
  for await (const stretch of stretchesOf(pages, entryOf, needsNext)) {
    if (isPast(stretch, ({ event }) => event.at, until)) {
      cursor.id = (await ledger.last())?.id ?? cursor.id;
      return;
    }
    cursor.id = stretch.at(-1)?.id ?? cursor.id;
    yield withoutOthersHolds(stretch, query);
  }
}

function callBornIn({ event }: Entry): string | undefined {
  if (event.type === "call.passed") return event.pass.id;
  return isOpening(event) ? event.hold : undefined;
}

async function* storedRows(
  context: Reading,
  cursor: Cursor,
  query: Narrowing,
): AsyncGenerator<(CallRow | ChangeRow)[]> {
  for await (const stretch of stretchesUpTo(context, cursor, query)) {
    const standing = new Standing(stretch, context.ledger, context.now());
    const calls = await standing.of(stretch.map(callBornIn));
    const rows: (CallRow | ChangeRow)[] = [];
    for (const { event } of stretch) {
      if (event.type === "call.passed") {
        const pass = calls.get(event.pass.id)?.stored;
        if (pass && !("state" in pass)) rows.push(rowOfPass(pass, event.args));
      } else if (isOpening(event)) {
        const hold = calls.get(event.hold)?.stored;
        if (hold && "state" in hold) rows.push(rowOfHold(event, hold));
      } else if (
        event.type === "policy.changed" ||
        event.type === "team.changed"
      ) {
        rows.push(...rowsOfChange(event));
      }
    }
    yield rows;
  }
}

function loggedOf([id, fields]: RawEntry): { id: string; call: LoggedCall } {
  return { id, call: JSON.parse(fields.at(-1) ?? "") };
}

async function* loggedCalls(
  { ledger, page }: Reading,
  cursor: Cursor,
  until?: number,
): AsyncGenerator<CallRow[]> {
  const pages = ledger.pages({
    key: CALL_LOG_KEY,
    from: `(${cursor.id}`,
    count: page,
  });
  for await (const stretch of stretchesOf(pages, loggedOf)) {
    if (isPast(stretch, ({ call }) => call.at, until)) {
      cursor.id = (await lastLoggedCall(ledger)) ?? cursor.id;
      return;
    }
    cursor.id = stretch.at(-1)?.id ?? cursor.id;
    yield stretch.map(({ call }) => rowOfLogged(call));
  }
}

/** Every call and its verdict, and each edit of the policy or the team file, oldest first. */
export async function* logWithChanges(
  context: Reading,
  query: LogQuery,
): Batches<CallRow | ChangeRow> {
  const start = startFor(query.since);
  const [inLedger = start, inLog = start] = query.after?.split(" ") ?? [];
  const held = { id: inLedger };
  const unheld = { id: inLog };
  const isWanted = filterOf(query);
  for await (const rows of byTime(
    storedRows(context, held, query),
    loggedCalls(context, unheld, query.until),
  )) {
    yield rows.filter(isWanted);
  }
  yield { end: `${held.id} ${unheld.id}` };
}

/** The calls alone. */
export async function* logBatches(
  context: Reading,
  query: LogQuery,
): Batches<CallRow> {
  for await (const batch of logWithChanges(context, query)) {
    yield "end" in batch ? batch : batch.filter((row) => "verdict" in row);
  }
}

/** Who decided what, oldest first. A broken seal is a last row, which no filter removes, so that every export carries it. */
export async function* auditBatches(
  context: Reading,
  query: AuditQuery,
): Batches<AuditRow> {
  const reader = new AuditReader(context, query);
  const cursor = { id: startFor(query.since) };
  for await (const stretch of stretchesUpTo(context, cursor, query)) {
    yield await reader.rowsOf(stretch);
  }
  const fault = await sealFaultIn(context, query);
  if (fault && isBroken(fault, context)) {
    const at = iso(context.now());
    yield [{ at, event: SEAL_BROKEN, detail: fault.message }];
  }
  yield { end: "audit", warning: fault?.message };
}

export const readLog = (context: Reading, query: LogQuery) =>
  oneByOne(logBatches(context, query));

export const readAudit = (context: Reading, query: AuditQuery) =>
  oneByOne(auditBatches(context, query));
