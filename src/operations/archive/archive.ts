// Moves old events and finished records from Redis to the archive. ledger/archive/archive.ts explains how.
import { type Line, sizeOf } from "../../ledger/archive/file.ts";
import { clearUnfinished, moveOut } from "../../ledger/archive/move.ts";
import {
  type Hindrance,
  oldEntries,
  unhandledSince,
} from "../../ledger/archive/old-entries.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { orUnavailable } from "../../ledger/redis/connection.ts";
import { START } from "../../ledger/seal/chain.ts";
import { requireIntactSeal } from "../../ledger/seal/check.ts";
import { sealNow } from "../../ledger/seal/sealer.ts";
import { archiveBoundary, sealsToMove } from "../../ledger/seal/seals.ts";
import { sideTable } from "../../ledger/views/table.ts";
import { holds } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { DAY, SECOND } from "../../time/duration.ts";
import type { Context } from "../context.ts";
import {
  ITEMS,
  type ItemEnds,
  itemEndsIn,
  MOVABLES,
  type Movable,
} from "./finished.ts";

/** The limit for one file. Its records are deleted by one script, which blocks Redis while it runs. */
const MAX_RECORDS = 5000;
const MAX_RECORD_BYTES = 16 * 1024 * 1024;
/** Batches are small because one record can hold a call of 1 MiB. */
const BATCH_SIZE = 100;
const MAX_CONFLICTS = 50;

/** A first run can take long. It pauses after this time and continues in the next tick, so that the worker can be stopped. */
const TIME_LIMIT_IN_TICK_MS = 20 * SECOND;

/** Its one record, "before", is the cut-off time of the last scheduled run that finished. */
const lastRun = sideTable<number>("kept");

interface Finished {
  kind: Movable;
  id: string;
  end: number;
}

export interface Archived {
  events: number;
  holds: number;
  /** All records, including the holds. */
  records: number;
  files: number;
  hindrance?: Hindrance;
  /** It reached its time limit, and has more to move. */
  isCutShort?: true;
}

/** A damaged record never counts as finished. It stays in Redis for `rebuild` to repair. */
async function endOf(items: ItemEnds, kind: Movable, id: string, json: string) {
  try {
    return await kind.endOf(JSON.parse(json), id, items);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    return Infinity;
  }
}

/** They are sorted by when they ended, so that a hold and its related records land in the same block. */
async function finishedRecords(ledger: Ledger, before: number) {
  const finished: Finished[] = [];
  const seen = new Map<string, number>();
  const stored = itemEndsIn(ledger);
  const items: ItemEnds = (id) => seen.get(id) ?? stored(id);
  for (const kind of MOVABLES) {
    for await (const page of ledger.scan(kind.table)) {
      const found = page.map(async ([id, json]) => {
        const end = await endOf(items, kind, id, json);
        if (ITEMS.includes(kind)) seen.set(id, end);
        if (end < before) finished.push({ kind, id, end });
      });
      await Promise.all(found);
    }
  }
  return finished.sort((a, b) => a.end - b.end);
}

/** Reads one file's worth of records from `start` on, and skips any that are in use again. `next` is where it stopped. */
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
  const isFull = () => lines.length >= MAX_RECORDS || size >= MAX_RECORD_BYTES;
  for (; next < finished.length && !isFull(); next += BATCH_SIZE) {
    const some = finished.slice(next, next + BATCH_SIZE);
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

/** Only sealed and verified events may move, because a file is never rewritten and a forgery would stay in it. */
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
 * It is safe to kill, and to run twice at once. After `timeLimitMs` it stops at the end of a file.
 */
export async function archiveBefore(
  context: Context,
  before: number,
  timeLimitMs = Infinity,
): Promise<Archived> {
  const { ledger } = context;
  const stopAt = performance.now() + timeLimitMs;
  // Make sure that the folder has the earlier files, and is not an empty one or another machine's.
  await ledger.archive.check();
  // Record any lost history now. Later, a lost entry would look as if it had been archived.
  await ledger.checkHistory();
  await clearUnfinished(ledger.archive.folder);
  const sealed = await sealedUpTo(context);
  // A worker that is behind would fall further behind if it had to read its holds from files.
  const recordsBefore = Math.min(before, await unhandledSince(ledger));
  const finished = await finishedRecords(ledger, recordsBefore);
  const moved: Archived = { events: 0, holds: 0, records: 0, files: 0 };
  let start = 0;
  for (let conflicts = 0; conflicts < MAX_CONFLICTS; ) {
    const head = await ledger.archive.head();
    const { lines: events, hindrance } = await oldEntries(
      ledger,
      before,
      sealed,
    );
    const { lines: records, next } = await readRecords(
      ledger,
      finished,
      start,
      recordsBefore,
    );
    if (events.length + records.length === 0) return { ...moved, hindrance };
    const seals = await sealsToMove(ledger, events.at(-1)?.[1] ?? START.id);
    const entries = [events, seals];
    if (!(await moveOut(ledger, head, { entries, records }))) {
      conflicts++;
      continue;
    }
    conflicts = 0;
    start = next;
    moved.files++;
    moved.events += events.length;
    moved.records += records.length;
    moved.holds += records.filter(([key]) => key === holds.key).length;
    if (performance.now() > stopAt) return { ...moved, isCutShort: true };
  }
  throw new Refusal(
    "unavailable",
    "Archiving stopped because the records in Redis kept changing. Another process may be archiving too. Nothing is lost. Try again.",
  );
}

/** Archives what is older than the team file's `keep`: once a day, or once in each `keep` if that is shorter. */
export async function archiveWhenDue(context: Context): Promise<void> {
  const { ledger, config } = context;
  const { keep } = config.team;
  if (keep === undefined) return;
  const period = Math.min(keep, DAY);
  const before = Math.floor((context.now() - keep) / period) * period;
  if ((await ledger.get(lastRun, "before")) === before) return;
  const moved = await archiveBefore(context, before, TIME_LIMIT_IN_TICK_MS);
  if (moved.files > 0) context.log.info(moved, "archived");
  if (moved.isCutShort) return;
  await ledger.transact(async (tx) => tx.put(lastRun, "before", before));
}

/** Throws if this process cannot read the files' indexes. They are cached, so it is cheap to repeat. */
export async function watchArchive({ ledger }: Context): Promise<void> {
  await ledger.archive.find(holds.key, []);
}
