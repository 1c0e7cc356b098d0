// Chooses the ledger entries that may leave Redis.
import { compareIds, isUpTo } from "../entry-ids.ts";
import { entryOf, isFromLaterRelease, type RawEntry } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { orUnavailable } from "../redis/connection.ts";
import { consumerGroups } from "../redis/replies.ts";
import { STREAM_KEY } from "../views/table.ts";
import { type Line, sizeOf } from "./file.ts";

/** In characters before compression. It is limited because a file is read into memory whole. */
const MAX_FILE_SIZE = 16 * 1024 * 1024;

/** Why an entry has to stay in Redis although it is old enough. */
export type Hindrance = "unhandled" | "unsealed";

/** XRANGE ends up to which the workers have handled every entry. It is empty if no worker has run yet. */
async function handledUpTo({ redis }: Ledger): Promise<string[]> {
  const ends: string[] = [];
  for (const group of await consumerGroups(redis, STREAM_KEY)) {
    const { name = "", "last-delivered-id": delivered = "" } = group;
    const [, oldest] = await redis.xpending(STREAM_KEY, name);
    ends.push(delivered, ...(oldest ? [`(${oldest}`] : []));
  }
  return ends;
}

/** A damaged entry counts as old. It is archived as it is, and `verify` goes on reporting it. */
function timeOf(raw: RawEntry): number {
  try {
    return entryOf(raw).event.at;
  } catch (error) {
    if (isFromLaterRelease(raw)) throw error;
    return 0;
  }
}

/** The oldest entries in Redis, up to one file's worth. The newest entry always stays. */
export async function oldEntries(
  ledger: Ledger,
  before: number,
  sealed: string,
): Promise<{ lines: Line[]; hindrance?: Hindrance }> {
  const lines: Line[] = [];
  const newest = await ledger.last();
  if (!newest) return { lines };
  const handled = await orUnavailable(handledUpTo(ledger));
  let size = 0;
  for await (const raw of ledger.stream(STREAM_KEY, "-")) {
    const [id, fields] = raw;
    if (compareIds(id, newest.id) >= 0 || timeOf(raw) >= before) break;
    if (!handled.every((end) => isUpTo(end, id)))
      return { lines, hindrance: "unhandled" };
    if (!isUpTo(sealed, id)) return { lines, hindrance: "unsealed" };
    const line: Line = [STREAM_KEY, id, ...fields];
    lines.push(line);
    size += sizeOf(line);
    if (size >= MAX_FILE_SIZE) break;
  }
  return { lines };
}

/** The time of the first event that the workers have yet to handle, or Infinity. */
export async function unhandledSince(ledger: Ledger): Promise<number> {
  if (!(await ledger.last())) return Infinity;
  const ends = await orUnavailable(handledUpTo(ledger));
  const firsts = ends.map((end) => {
    const from = end.startsWith("(") ? end.slice(1) : `(${end}`;
    return ledger.firstFrom(from);
  });
  const entries = await Promise.all(firsts);
  return Math.min(...entries.flatMap((raw) => (raw ? timeOf(raw) : [])));
}
