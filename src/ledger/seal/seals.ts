// How seals are stored: in a Redis stream, where each has the id of the last event that it covers.
import { archiveHead, HEAD, lastArchived } from "../archive/archive.ts";
import { type Line, UnreadableFile } from "../archive/file.ts";
import { compareIds, NO_ENTRY } from "../entry-ids.ts";
import type { RawEntry } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { orUnavailable } from "../redis/connection.ts";
import { STREAM_KEY } from "../views/table.ts";
import {
  DIGEST_LENGTH,
  type EventDigest,
  formatHead,
  type Head,
} from "./chain.ts";
import type { Key } from "./key-store.ts";

export const SEALS_KEY = "desk:seals";

export interface Seal {
  head: Head;
  keyId: string;
  /** Signs the head, and so every event up to it. */
  signature: string;
  /** The digests of the events since the seal before, as `packDigests` writes them. */
  digests: string;
}

/** A malformed entry parses as a seal that matches nothing. */
export function sealOf([id, fields]: RawEntry): Seal {
  const [, count, , link = "", , keyId = "", , signature = "", , digests = ""] =
    fields;
  const head = { count: Number(count), id, link };
  return { head, keyId, signature, digests };
}

export function isSignedBy(key: Key | undefined, seal: Seal): boolean {
  return key?.sign(formatHead(seal.head)) === seal.signature;
}

const partsOf = (id: string) => id.split("-").map(Number);

/** For each event: its digest, the milliseconds since the event before, and `-SEQUENCE` unless that is 0. */
function packDigests(digests: EventDigest[], after: Head): string {
  let [previous = 0] = partsOf(after.id);
  const packed = digests.map(({ id, digest }) => {
    const [time = 0, sequence] = partsOf(id);
    const elapsed = time - previous;
    previous = time;
    return `${digest}${elapsed}${sequence ? `-${sequence}` : ""}`;
  });
  return packed.join(" ");
}

/** `after` is the head of the seal before. */
export function digestsIn(seal: Seal, after: Head): EventDigest[] {
  let [time = 0] = partsOf(after.id);
  return seal.digests.split(" ").map((packed) => {
    const [elapsed = 0, sequence = 0] = partsOf(packed.slice(DIGEST_LENGTH));
    time += elapsed;
    const digest = packed.slice(0, DIGEST_LENGTH);
    return { id: `${time}-${sequence}`, digest };
  });
}

/** The last seal in Redis up to the event `id`. The newest seal of all is never archived. */
export async function lastSeal(ledger: Ledger, id = "+") {
  const raw = await ledger.lastUpTo(id, SEALS_KEY);
  return raw && sealOf(raw);
}

export async function lastArchivedSeal(ledger: Ledger) {
  const id = lastArchived(await ledger.archive.head(), SEALS_KEY);
  if (!id) return undefined;
  for await (const page of ledger.pages({ key: SEALS_KEY, from: id, to: id }))
    return page.map(sealOf)[0];
  return undefined;
}

/** The seal that the next one builds on. It comes from the archive only if those in Redis were deleted. */
export async function newestSeal(ledger: Ledger) {
  return (await lastSeal(ledger)) ?? lastArchivedSeal(ledger);
}

/**
 * The head from which to check all the events in Redis, or undefined if nothing is archived. While
 * an archive file cannot be read, the first seal in Redis is trusted in its place.
 */
export async function archiveBoundary(ledger: Ledger) {
  try {
    const head = (await lastArchivedSeal(ledger))?.head;
    await ledger.archive.checkRange({ from: head?.id ?? "-", to: "+" });
    return head;
  } catch (error) {
    if (!(error instanceof UnreadableFile)) throw error;
    const first = await ledger.firstFrom("-", SEALS_KEY);
    return first && sealOf(first).head;
  }
}

// The seal is added only if the one that it builds on is still the newest, and its last event still
// exists: another process may have sealed first, or a failover may have lost the events. That event
// can be in the archive, when deleted seals are made again.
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

/** Returns false if the ledger or its seals have changed since they were read. */
export async function addSeal(
  { redis }: Ledger,
  key: Key,
  { after, digests, head }: { after: Head; digests: EventDigest[]; head: Head },
): Promise<boolean> {
  const fields = Object.entries({
    count: head.count,
    link: head.link,
    key: key.id,
    signature: key.sign(formatHead(head)),
    marks: packDigests(digests, after),
  }).flat();
  const keys = [SEALS_KEY, STREAM_KEY];
  const args = [after.link, after.id, head.id];
  const added = redis.eval(SCRIPT, 2, ...keys, ...args, ...fields);
  return (await orUnavailable(added)) === 1;
}

/** A stream refuses ids below the highest that it ever had, so the seals that stay are copied to a new one. */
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

/** The seals to archive along with the events up to `id`, as lines of an archive file. */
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
