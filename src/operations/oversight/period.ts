// Reads the parts of the ledger and of the call log that cover a report's period.
import { isHoldId } from "../../desk/item.ts";
import { asOf } from "../../holds/deadlines.ts";
import { NO_ENTRY, timeOfEntry } from "../../ledger/entry-ids.ts";
import { entryOf } from "../../ledger/events.ts";
import { allowedCalls, holds } from "../../ledger/views/views.ts";
import type { StoredCall } from "../../reports/call-rows.ts";
import { DAY } from "../../time/duration.ts";
import type { Context } from "../context.ts";

/** All that a report needs. Reports check nobody's authority, so their callers must. */
export type ReportContext = Pick<Context, "ledger" | "now" | "keyStore">;

/** The id of the last entry that has been read from a stream. A reader moves it forward. */
export interface Cursor {
  id: string;
}

/** Entry ids come from Redis's clock and event times from the desk's, so a period is read with this margin on each side. */
const CLOCK_SKEW = DAY;

/** The id after which the period's entries lie. */
export function startFor(since = 0): string {
  return `${Math.max(Math.min(since, Date.now()) - CLOCK_SKEW, 0)}-0`;
}

/** Whether an entry is past the period's margin by both clocks: by its id, and by its time `at`. */
export function isAfterPeriod(id: string, at: number, until = Infinity) {
  return Math.min(timeOfEntry(id), at) > until + CLOCK_SKEW;
}

/** The ledger from the cursor on, until a whole page is after the period. */
export async function* ledgerPages(
  { ledger }: ReportContext,
  cursor: Cursor,
  until?: number,
) {
  const from = `(${cursor.id}`;
  // A damaged archive file is found first, because a report that has begun can only break off.
  await ledger.archive.checkRange({
    from: cursor.id === NO_ENTRY ? "-" : from,
    to: until === undefined ? "+" : String(Math.max(until, 0)),
  });
  for await (const rawPage of ledger.pages({ from })) {
    const page = rawPage.map(entryOf);
    if (page.every(({ id, event }) => isAfterPeriod(id, event.at, until))) {
      cursor.id = (await ledger.last())?.id ?? cursor.id;
      return;
    }
    cursor.id = page.at(-1)?.id ?? cursor.id;
    yield page;
  }
}

/** A call as it stands now, from Redis or the archive. The ledger sends concurrent look-ups as one batch. */
export async function findCall(
  { ledger, now }: ReportContext,
  id?: string,
): Promise<StoredCall | undefined> {
  if (!id || !isHoldId(id)) return undefined;
  const hold = await ledger.get(holds, id);
  return hold ? asOf(hold, now()) : ledger.get(allowedCalls, id);
}
