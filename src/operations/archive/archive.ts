import { type Line, sizeOf } from "../../ledger/archive/file.ts";
import { clearUnfinished, moveOut } from "../../ledger/archive/move.ts";
import {
  type Blocker,
  oldEntries,
  unhandledSince,
} from "../../ledger/archive/old-entries.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { orUnavailable } from "../../ledger/redis/connection.ts";
import { pairsOf } from "../../ledger/redis/replies.ts";
import { START } from "../../ledger/seal/chain.ts";
import { requireIntactSeal } from "../../ledger/seal/check.ts";
import { sealNow } from "../../ledger/seal/sealer.ts";
import { archiveBoundary, sealsToMove } from "../../ledger/seal/seals.ts";
import { holds } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Context } from "../context.ts";
import {
  ITEMS,
  type ItemEnds,
  itemEndsIn,
  MOVABLES,
  type Movable,
} from "./finished.ts";

/** They leave in one script, during which Redis answers nobody else. */
const MOST_RECORDS = 5000;
const MOST_RECORD_BYTES = 16 * 1024 * 1024;
/** A record can hold a call of 1 MiB. */
const READ_AT_ONCE = 100;
const MOST_CLASHES = 50;

interface Finished {
  kind: Movable;
  id: string;
  end: number;
}

export interface Archived {
  events: number;
  holds: number;
  /** The holds, and all the other records. */
  records: number;
  files: number;
  blocker?: Blocker;
  /** It stopped for time, and has more to move. */
  isCutShort?: true;
}

/** A damaged record stays, for `rebuild` to mend. */
async function endOf(items: ItemEnds, kind: Movable, id: string, json: string) {
  try {
    return await kind.endOf(JSON.parse(json), id, items);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    return Infinity;
  }
}

/** By when they ended, so that a hold and what belongs to it lie side by side in a file. */
async function finishedRecords(ledger: Ledger, before: number) {
  const finished: Finished[] = [];
  const seen = new Map<string, number>();
  const stored = itemEndsIn(ledger);
  const items: ItemEnds = (id) => seen.get(id) ?? stored(id);
  for (const kind of MOVABLES) {
    let cursor = "0";
    do {
      const [next, page] = await orUnavailable(
        ledger.redis.hscan(kind.table.key, cursor, "COUNT", READ_AT_ONCE),
      );
      cursor = next;
      const found = pairsOf(page).map(async ([id, json]) => {
        const end = await endOf(items, kind, id, json);
        if (ITEMS.includes(kind)) seen.set(id, end);
        if (end < before) finished.push({ kind, id, end });
      });
      await Promise.all(found);
    } while (cursor !== "0");
  }
  return finished.sort((a, b) => a.end - b.end);
}

/** A file's worth of them from `start` on, as they are now, and where the next file starts. */
async function readRecords(
  ledger: Ledger,
  finished: Finished[],
  start: number,
  before: number,
) {
  const lines: Line[] = [];
  const items = itemEndsIn(ledger);
  let next = start;
  let size = 0;
  const isFull = () =>
    lines.length >= MOST_RECORDS || size >= MOST_RECORD_BYTES;
  for (; next < finished.length && !isFull(); next += READ_AT_ONCE) {
    const some = finished.slice(next, next + READ_AT_ONCE);
    const read = some.map(async ({ kind, id }): Promise<Line[]> => {
      const { key } = kind.table;
      const json = await orUnavailable(ledger.redis.hget(key, id));
      const isOver = json && (await endOf(items, kind, id, json)) < before;
      return isOver ? [[key, id, json]] : [];
    });
    for (const line of (await Promise.all(read)).flat()) {
      lines.push(line);
      size += sizeOf(line);
    }
  }
  return { lines, next };
}

/** How far events may move. A file is never rewritten, so no forgery must get into one. */
async function sealedUpTo({ ledger, keyStore }: Context): Promise<string> {
  if (!keyStore) return "+";
  const head = await sealNow(ledger, keyStore);
  await requireIntactSeal(ledger, keyStore, {
    from: await archiveBoundary(ledger),
  });
  return (head ?? START).id;
}

/**
 * Moves the events from before a time, and the records that were finished by then, to the archive.
 * It is safe to kill, and to run twice at once. After `patience` it stops at the end of a file.
 */
export async function archiveBefore(
  context: Context,
  before: number,
  patience = Infinity,
): Promise<Archived> {
  const { ledger } = context;
  const stopAt = performance.now() + patience;
  // Another machine's folder, or an empty one, must not get the next file.
  await ledger.archive.check();
  // A loss of history is recorded first, since no entry is missed once later ones have moved.
  await ledger.checkHistory();
  await clearUnfinished(ledger.archive.folder);
  const sealed = await sealedUpTo(context);
  // A worker that is behind would fall further behind if it had to read its holds from files.
  const over = Math.min(before, await unhandledSince(ledger));
  const finished = await finishedRecords(ledger, over);
  const moved: Archived = { events: 0, holds: 0, records: 0, files: 0 };
  let start = 0;
  for (let clashes = 0; clashes < MOST_CLASHES; ) {
    const head = await ledger.archive.head();
    const { lines: events, blocker } = await oldEntries(ledger, before, sealed);
    const { lines: records, next } = await readRecords(
      ledger,
      finished,
      start,
      over,
    );
    if (events.length + records.length === 0) return { ...moved, blocker };
    const seals = await sealsToMove(ledger, events.at(-1)?.[1] ?? START.id);
    const entries = [events, seals];
    if (!(await moveOut(ledger, head, { entries, records }))) {
      clashes++;
      continue;
    }
    clashes = 0;
    start = next;
    moved.files++;
    moved.events += events.length;
    moved.records += records.length;
    moved.holds += records.filter(([key]) => key === holds.key).length;
    if (performance.now() > stopAt) return { ...moved, isCutShort: true };
  }
  throw new Refusal(
    "unavailable",
    "Redis kept changing under the archiving, which may be running elsewhere too. Nothing is lost. Try again.",
  );
}
