// Moves one file's worth of data out of Redis. The file is written and synced first. One script then
// makes it the archive's head and deletes its contents from Redis. Until that script has run, nothing
// reads the file, so the process can be killed at any point.
import { hash } from "node:crypto";
import {
  mkdir,
  open,
  readdir,
  rename,
  rm,
  stat,
  writeFile,
} from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, Refusal } from "../../refusal.ts";
import { DAY } from "../../time/duration.ts";
import type { Ledger } from "../ledger.ts";
import { orUnavailable } from "../redis/connection.ts";
import { recordOf } from "../views/table.ts";
import { type ArchiveHead, archiveHead, HEAD } from "./archive.ts";
import { type Contents, pack } from "./file.ts";

const UNFINISHED = ".unfinished";

// The script changes nothing unless the head and the records are as they were read, and each stream
// still has the file's last entry, a later one, and no consumer group that has yet to handle them.
const SCRIPT = `#!lua flags=allow-oom
local plan = cjson.decode(ARGV[1])
if (redis.call('HGET', '${archiveHead.key}', '${HEAD}') or '') ~= plan.oldHead then return 0 end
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

async function syncFolder(path: string): Promise<void> {
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

// This does not use write-file-atomic, which syncs no folder and does not notice a short write.
async function writeDurably(path: string, bytes: Buffer): Promise<void> {
  const folder = dirname(path);
  try {
    const isNew = await mkdir(folder, { recursive: true, mode: 0o700 });
    if (isNew) await syncFolder(dirname(folder));
    const options = { flag: "wx", mode: 0o600, flush: true };
    await writeFile(path + UNFINISHED, bytes, options);
    await rename(path + UNFINISHED, path);
    await syncFolder(folder);
  } catch (error) {
    await rm(path + UNFINISHED, { force: true }).catch(() => {});
    throw new Refusal(
      "unavailable",
      `Cannot write to ${folder} (${messageOf(error)}), so nothing more has left Redis. Free space there, or set DESK_ARCHIVE to a folder of your own.`,
    );
  }
}

/** `oldHead` was read before the contents were. Returns false, with nothing moved, if Redis has changed since. */
export async function moveOut(
  { redis, archive }: Ledger,
  oldHead: string,
  contents: Contents,
): Promise<boolean> {
  const head = recordOf<ArchiveHead>(oldHead);
  const { file, bytes } = await pack(contents, head?.newest);
  const path = join(archive.folder, file.name);
  await writeDurably(path, bytes);
  const plan = {
    oldHead,
    head: JSON.stringify({ ...head, newest: file }),
    records: contents.records.map(([key, id, json = ""]) => [
      key,
      id,
      hash("sha1", json),
    ]),
    streams: contents.entries
      .flatMap((lines) => lines.slice(-1))
      .map(([key, last]) => ({ key, last })),
  };
  // If this throws, the script may have run all the same, so the file must stay.
  if (await orUnavailable(redis.eval(SCRIPT, 0, JSON.stringify(plan))))
    return true;
  await rm(path);
  return false;
}

/** Removes the half-written files that killed processes left, once no process can still be writing them. */
export async function clearUnfinished(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    if (!name.endsWith(UNFINISHED)) continue;
    const path = join(folder, name);
    const found = await stat(path).catch(() => undefined);
    if (found && found.mtimeMs < Date.now() - DAY)
      await rm(path, { force: true });
  }
}
