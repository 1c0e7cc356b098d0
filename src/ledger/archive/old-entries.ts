// Which entries of the ledger may leave Redis.

import { compareIds, isUpTo } from "../entry-ids.ts";
import { entryOf, isFromLaterRelease, type RawEntry } from "../events.ts";
import { type Ledger, pairsOf } from "../ledger.ts";
import { orUnavailable } from "../redis/connection.ts";
import { STREAM_KEY } from "../views/table.ts";
import { type Line, sizeOf } from "./file.ts";

/** Before compression. A file is read whole. */
const MOST_IN_A_FILE = 16 * 1024 * 1024;

/** Why an entry that is old enough has to stay. */
export type Hindrance = "unhandled" | "unsealed";

/** As XRANGE's end, for each consumer group. With no group yet, the first worker reads the archive. */
async function handledUpTo({ redis }: Ledger): Promise<string[]> {
  const groups = (await redis.xinfo("GROUPS", STREAM_KEY)) as string[][];
  const ends: string[] = [];
  for (const fields of groups) {
    const { name = "", "last-delivered-id": delivered = "" } =
      Object.fromEntries(pairsOf(fields));
    const [, oldest] = await redis.xpending(STREAM_KEY, name);
    ends.push(delivered, ...(oldest ? [`(${oldest}`] : []));
  }
  return ends;
}

/** A damaged entry moves as it is, and `verify` goes on naming it. */
function timeOf(raw: RawEntry): number {
  try {
    return entryOf(raw).event.at;
  } catch (error) {
    if (isFromLaterRelease(raw)) throw error;
    return 0;
  }
}

/** The oldest entries in Redis, up to a file's worth. The newest always stays. */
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
    if (size >= MOST_IN_A_FILE) break;
  }
  return { lines };
}

/** The time of the first event that the workers have yet to handle. They will read its hold, and every later one. */
export async function unhandledSince(ledger: Ledger): Promise<number> {
  if (!(await ledger.last())) return Infinity;
  const ends = await orUnavailable(handledUpTo(ledger));
  const firsts = ends.map((end) => {
    const from = end.startsWith("(") ? end.slice(1) : `(${end}`;
    return ledger.redis.xrange(STREAM_KEY, from, "+", "COUNT", 1);
  });
  return Math.min(
    ...(await orUnavailable(Promise.all(firsts))).flat().map(timeOf),
  );
}
