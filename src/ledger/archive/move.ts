// One step of archiving: a file is written and synced, and then one script names it as the newest
// and removes from Redis what it holds. Until that script runs, the file counts for nothing.
import { hash } from "node:crypto";
import { mkdir, open, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, Refusal } from "../../refusal.ts";
import { DAY } from "../../time/duration.ts";
import type { Ledger } from "../ledger.ts";
import { recordOf } from "../reader.ts";
import { orUnavailable } from "../redis/connection.ts";
import { archiveHead, HEAD, type Head } from "./archive.ts";
import { type Contents, pack } from "./file.ts";

const UNFINISHED = ".unfinished";

// The guards prove that the file holds what this Redis has, whatever failed over meanwhile.
const SCRIPT = `#!lua flags=allow-oom
local plan = cjson.decode(ARGV[1])
if (redis.call('HGET', '${archiveHead.key}', '${HEAD}') or '') ~= plan.was then return 0 end
for _, record in ipairs(plan.records) do
  if redis.sha1hex(redis.call('HGET', record[1], record[2]) or '') ~= record[3] then return 0 end
end
for _, stream in ipairs(plan.streams) do
  local found = redis.call('XRANGE', stream.key, stream.last, '+', 'COUNT', 2)
  if #found < 2 or found[1][1] ~= stream.last then return 0 end
  stream.next = found[2][1]
  for _, group in ipairs(redis.call('XINFO', 'GROUPS', stream.key)) do
    local name, delivered = group[2], group[8]
    if #redis.call('XRANGE', stream.key, '(' .. delivered, stream.last, 'COUNT', 1) > 0 then return 0 end
    if #redis.call('XPENDING', stream.key, name, '-', stream.last, 1) > 0 then return 0 end
  end
end

redis.call('HSET', '${archiveHead.key}', '${HEAD}', plan.head)
for _, record in ipairs(plan.records) do redis.call('HDEL', record[1], record[2]) end
for _, stream in ipairs(plan.streams) do redis.call('XTRIM', stream.key, 'MINID', stream.next) end
return 1
`;

async function synced(path: string, bytes?: Buffer): Promise<void> {
  const file = await open(path, bytes ? "wx" : "r", 0o600);
  try {
    if (bytes) await file.writeFile(bytes);
    await file.sync();
  } finally {
    await file.close();
  }
}

async function store(path: string, bytes: Buffer): Promise<void> {
  const folder = dirname(path);
  try {
    if (await mkdir(folder, { recursive: true, mode: 0o700 }))
      await synced(dirname(folder));
    await synced(path + UNFINISHED, bytes);
    await rename(path + UNFINISHED, path);
    await synced(folder);
  } catch (error) {
    await rm(path + UNFINISHED, { force: true }).catch(() => {});
    throw new Refusal(
      "unavailable",
      `Cannot write to ${folder} (${messageOf(error)}), so nothing more has left Redis. Free space there, or set DESK_ARCHIVE to a folder of your own.`,
    );
  }
}

/** `was` is the head that the contents were read after. False if Redis has changed since: nothing moved. */
export async function moveOut(
  { redis, archive }: Ledger,
  was: string,
  contents: Contents,
): Promise<boolean> {
  const head = recordOf<Head>(was);
  const { link, bytes } = await pack(contents, head?.newest);
  const path = join(archive.folder, link.name);
  await store(path, bytes);
  const plan = {
    was,
    head: JSON.stringify({ ...head, newest: link }),
    records: contents.records.map(([key, id, json = ""]) => [
      key,
      id,
      hash("sha1", json),
    ]),
    streams: contents.entries
      .flatMap((lines) => lines.slice(-1))
      .map(([key, last]) => ({ key, last })),
  };
  // If no answer comes the script may have run, so the file must stay.
  if (await orUnavailable(redis.eval(SCRIPT, 0, JSON.stringify(plan))))
    return true;
  await rm(path);
  return false;
}

/** Removes what a killed process left half written. */
export async function clearUnfinished(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    if (!name.endsWith(UNFINISHED)) continue;
    const path = join(folder, name);
    const found = await stat(path).catch(() => undefined);
    if (found && found.mtimeMs < Date.now() - DAY)
      await rm(path, { force: true });
  }
}
