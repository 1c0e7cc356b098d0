// Seals as Redis stores them: a stream in which each has the id of the last event that it covers.
import { archiveHead, HEAD, lastArchived } from "../archive/archive.ts";
import { type Line, UnreadableFile } from "../archive/file.ts";
import { compareIds, NO_ENTRY } from "../entry-ids.ts";
import type { RawEntry } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { orUnavailable } from "../redis/connection.ts";
import { STREAM_KEY } from "../views/table.ts";
import { DIGEST_LENGTH, formatHead, type Head, type Mark } from "./chain.ts";
import type { Key } from "./key-store.ts";

export const SEALS_KEY = "desk:seals";

export interface Seal {
  head: Head;
  keyId: string;
  /** Of its head, and so of every event up to it. */
  signature: string;
  marks: string;
}

/** Whatever is not a seal reads as one that fits nothing. */
export function sealOf([id, fields]: RawEntry): Seal {
  const [, count, , link = "", , keyId = "", , signature = "", , marks = ""] =
    fields;
  return { head: { count: Number(count), id, link }, keyId, signature, marks };
}

export function isSignedBy(key: Key | undefined, seal: Seal): boolean {
  return key?.sign(formatHead(seal.head)) === seal.signature;
}

const partsOf = (id: string) => id.split("-").map(Number);

/** Each is its digest, the milliseconds since the one before, and any sequence number. */
function packMarks(after: Head, marks: Mark[]): string {
  let [before = 0] = partsOf(after.id);
  const packed = marks.map(({ id, digest }) => {
    const [time = 0, sequence] = partsOf(id);
    const step = time - before;
    before = time;
    return `${digest}${step}${sequence ? `-${sequence}` : ""}`;
  });
  return packed.join(" ");
}

export function marksOf(after: Head, { marks }: Seal): Mark[] {
  let [time = 0] = partsOf(after.id);
  return marks.split(" ").map((mark) => {
    const [step = 0, sequence = 0] = partsOf(mark.slice(DIGEST_LENGTH));
    time += step;
    return { id: `${time}-${sequence}`, digest: mark.slice(0, DIGEST_LENGTH) };
  });
}

/** The last seal in Redis up to the event `id`. The newest of all never moves to the archive. */
export async function lastSeal({ redis }: Ledger, id = "+") {
  const found = await orUnavailable(
    redis.xrevrange(SEALS_KEY, id, "-", "COUNT", 1),
  );
  return found.map(sealOf)[0];
}

export async function lastArchivedSeal(ledger: Ledger) {
  const id = lastArchived(await ledger.archive.head(), SEALS_KEY);
  if (!id) return undefined;
  for await (const page of ledger.pages({ key: SEALS_KEY, from: id, to: id }))
    return page.map(sealOf)[0];
  return undefined;
}

/** The seal that the next one builds on. It is the archive's only if Redis has lost its own. */
export async function newestSeal(ledger: Ledger) {
  return (await lastSeal(ledger)) ?? lastArchivedSeal(ledger);
}

/**
 * Where a check of all the events in Redis begins, unless that is the start.
 * While a file cannot be read, the first seal in Redis is taken on trust.
 */
export async function archiveBoundary(
  ledger: Ledger,
): Promise<Head | undefined> {
  try {
    const edge = (await lastArchivedSeal(ledger))?.head;
    await ledger.archive.checkRange({ from: edge?.id ?? "-", to: "+" });
    return edge;
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    const first = ledger.redis.xrange(SEALS_KEY, "-", "+", "COUNT", 1);
    return (await orUnavailable(first)).map(sealOf)[0]?.head;
  }
}

// A rival may have sealed first, or a failover have taken the events. A full Redis takes it too.
// A seal that is made again can end among events that have moved.
const SCRIPT = `#!lua flags=allow-oom
local head = redis.call('HGET', '${archiveHead.key}', '${HEAD}')
local moved = head and cjson.decode(head).newest.ends or {}
local newest = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
if newest and newest[2][4] ~= ARGV[1] then return 0 end
if not newest and (moved[KEYS[1]] or '${NO_ENTRY}') ~= ARGV[2] then return 0 end
local hasMoved = moved[KEYS[2]] and tonumber(ARGV[3]:match('%d+')) <= tonumber(moved[KEYS[2]]:match('%d+'))
if not hasMoved and #redis.call('XRANGE', KEYS[2], ARGV[3], ARGV[3]) == 0 then return 0 end
redis.call('XADD', KEYS[1], unpack(ARGV, 3))
return 1
`;

/** False if the ledger or its seals have changed since they were read. */
export async function addSeal(
  { redis }: Ledger,
  key: Key,
  { after, marks, head }: { after: Head; marks: Mark[]; head: Head },
): Promise<boolean> {
  const fields = Object.entries({
    count: head.count,
    link: head.link,
    key: key.id,
    signature: key.sign(formatHead(head)),
    marks: packMarks(after, marks),
  }).flat();
  const keys = [SEALS_KEY, STREAM_KEY];
  const places = [after.link, after.id, head.id];
  const added = redis.eval(SCRIPT, 2, ...keys, ...places, ...fields);
  return (await orUnavailable(added)) === 1;
}

/** A stream takes no id below one that it has had, so the seals that stay go to a new one. */
export async function dropSealsAfter(ledger: Ledger, id: string) {
  const { redis } = ledger;
  const kept = `${SEALS_KEY}:kept`;
  await orUnavailable(redis.unlink(kept));
  for (let from = "-"; ; ) {
    const page = await orUnavailable(
      redis.xrange(SEALS_KEY, from, id, "COUNT", 500),
    );
    if (page.length === 0) {
      const isEmpty = from === "-";
      await orUnavailable<unknown>(
        isEmpty ? redis.unlink(SEALS_KEY) : redis.rename(kept, SEALS_KEY),
      );
      return;
    }
    const copies = page.map(([at, fields]) => redis.xadd(kept, at, ...fields));
    await orUnavailable(Promise.all(copies));
    from = `(${page.at(-1)?.[0]}`;
  }
}

/** The seals that can go to the archive with the events up to `id`, as lines of its files. */
export async function sealsToMove(ledger: Ledger, id: string): Promise<Line[]> {
  const newest = (await lastSeal(ledger))?.head.id;
  const lines: Line[] = [];
  if (!newest) return lines;
  for await (const [at, fields] of ledger.stream(SEALS_KEY, "-")) {
    if (compareIds(at, id) > 0 || compareIds(at, newest) >= 0) break;
    lines.push([SEALS_KEY, at, ...fields]);
  }
  return lines;
}
