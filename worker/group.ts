// The Redis consumer group through which all workers share the ledger's entries.
import type { Redis } from "ioredis";
import { archiveHead, HEAD } from "../src/ledger/archive/archive.ts";
import { STREAM_KEY } from "../src/ledger/views/table.ts";
import { MINUTE } from "../src/time/duration.ts";

export const GROUP = "effects";

const CREATE = `
if (redis.call('HGET', KEYS[2], '${HEAD}') or '') ~= ARGV[1] then return 0 end
local made = redis.pcall('XGROUP', 'CREATE', KEYS[1], '${GROUP}', 0, 'MKSTREAM')
if made.err and not string.find(made.err, 'BUSYGROUP') then return made end
return 1
`;

// This must be atomic, because deleting a consumer also drops the entries that it has not acknowledged.
const DROP_IDLE = `
for _, consumer in ipairs(redis.call('XINFO', 'CONSUMERS', KEYS[1], '${GROUP}')) do
  local name, pending, idle = consumer[2], consumer[4], consumer[6]
  if pending == 0 and idle >= tonumber(ARGV[1]) then
    redis.call('XGROUP', 'DELCONSUMER', KEYS[1], '${GROUP}', name)
  end
end
`;

/**
 * Creates the group at the first entry in Redis, unless it exists. Returns false if the archive's head
 * is no longer `head`: the group would never see the entries that were archived meanwhile.
 */
export async function createGroup(redis: Redis, head: string) {
  return (await redis.eval(CREATE, 2, STREAM_KEY, archiveHead.key, head)) === 1;
}

/** Each start of a worker leaves a consumer behind. If a live one is deleted, its next read recreates it. */
export async function dropIdleConsumers(redis: Redis, idleFor = MINUTE) {
  await redis.eval(DROP_IDLE, 1, STREAM_KEY, idleFor);
}
