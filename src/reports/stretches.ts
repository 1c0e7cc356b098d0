// A period of a stream, read some hundreds of entries at a time.

import { setImmediate as nextTurn } from "node:timers/promises";
import { timeOfEntry } from "../ledger/entry-ids.ts";
import type { RawEntry } from "../ledger/events.ts";
import { DAY } from "../time/duration.ts";

/** Entries are numbered by Redis's clock and stamped by ours, so a period is read with this much on each side. */
const SKEW = DAY;
/** In characters. With fewer, more holds must be looked up; with more, collecting the garbage costs more. */
const STRETCH = 150_000;

/** The id after which a period's entries lie. */
export function startFor(since = 0): string {
  return `${Math.max(Math.min(since, Date.now()) - SKEW, 0)}-0`;
}

/** Whether both clocks say of all these entries that the period is over. */
export function isPast<T extends { id: string }>(
  stretch: T[],
  timeOf: (entry: T) => number,
  until = Infinity,
): boolean {
  const end = until + SKEW;
  return stretch.every(
    (entry) => timeOf(entry) > end && timeOfEntry(entry.id) > end,
  );
}

/** Has Redis gather each page while the one before it is worked on. */
async function* oneAhead<T>(pages: AsyncIterator<T>): AsyncGenerator<T> {
  for (let page = await pages.next(); !page.done; ) {
    const coming = pages.next();
    // A reader that stops here never asks for it.
    coming.catch(() => {});
    // Commands are sent at the end of a turn.
    await nextTurn();
    yield page.value;
    page = await coming;
  }
}

/** No stretch is empty, and none but the last ends with an entry that `needsNext`. */
export async function* stretchesOf<T>(
  pages: AsyncIterator<RawEntry[]>,
  parse: (raw: RawEntry) => T,
  needsNext: (entry: T) => boolean = () => false,
): AsyncGenerator<T[]> {
  let stretch: T[] = [];
  let size = 0;
  for await (const page of oneAhead(pages)) {
    for (const raw of page) {
      stretch.push(parse(raw));
      size += raw[1].at(-1)?.length ?? 0;
    }
    if (size < STRETCH || needsNext(stretch.at(-1) as T)) continue;
    yield stretch;
    stretch = [];
    size = 0;
  }
  if (stretch.length > 0) yield stretch;
}
