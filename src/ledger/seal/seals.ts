// Seals as Redis stores them: a stream in which each has the id of the last event that it covers.
import type { Line } from "../archive/file.ts";
import { compareIds } from "../archive/range.ts";
import { reaching } from "../connection.ts";
import type { RawEntry } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { STREAM_KEY } from "../table.ts";
import { DIGEST_LENGTH, formatHead, type Head, type Mark } from "./chain.ts";
import type { Key } from "./signet.ts";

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
  const found = await reaching(redis.xrevrange(SEALS_KEY, id, "-", "COUNT", 1));
  return found.map(sealOf)[0];
}

/** Where the chain in Redis begins, if earlier seals have moved to the archive. */
export async function edgeOfArchive(ledger: Ledger): Promise<Head | undefined> {
  const first = ledger.redis.xrange(SEALS_KEY, "-", "+", "COUNT", 1);
  const [seal] = (await reaching(first)).map(sealOf);
  if (!seal || (await ledger.archive.head()) === "") return undefined;
  const isFirstOfAll = seal.head.count === seal.marks.split(" ").length;
  return isFirstOfAll ? undefined : seal.head;
}

// A rival may have sealed first, or a failover have taken the events. A full Redis takes it too.
const SCRIPT = `#!lua flags=allow-oom
local newest = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
if (newest and newest[2][4] or '') ~= ARGV[1] then return 0 end
if #redis.call('XRANGE', KEYS[2], ARGV[2], ARGV[2]) == 0 then return 0 end
redis.call('XADD', KEYS[1], unpack(ARGV, 2))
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
  const added = redis.eval(SCRIPT, 2, ...keys, after.link, head.id, ...fields);
  return (await reaching(added)) === 1;
}

/** A stream takes no id below one that it has had, so the seals that stay go to a new one. */
export async function dropSealsAfter(ledger: Ledger, id: string) {
  const { redis } = ledger;
  const kept = `${SEALS_KEY}:kept`;
  await reaching(redis.unlink(kept));
  for (let from = "-"; ; ) {
    const page = await reaching(
      redis.xrange(SEALS_KEY, from, id, "COUNT", 500),
    );
    if (page.length === 0) {
      const isEmpty = from === "-";
      await reaching<unknown>(
        isEmpty ? redis.unlink(SEALS_KEY) : redis.rename(kept, SEALS_KEY),
      );
      return;
    }
    const copies = page.map(([at, fields]) => redis.xadd(kept, at, ...fields));
    await reaching(Promise.all(copies));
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
