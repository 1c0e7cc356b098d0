// The follower's consumer group: its making, and its upkeep.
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

// In one step, since the entries that a consumer holds are lost with it.
const DROP_IDLE = `
for _, consumer in ipairs(redis.call('XINFO', 'CONSUMERS', KEYS[1], '${GROUP}')) do
  local name, pending, idle = consumer[2], consumer[4], consumer[6]
  if pending == 0 and idle >= tonumber(ARGV[1]) then
    redis.call('XGROUP', 'DELCONSUMER', KEYS[1], '${GROUP}', name)
  end
end
`;

/**
 * From the first entry in Redis, unless another worker has made it. False if the archive is no longer
 * at `head`: entries may have left since, which the group would never see.
 */
export async function createGroup(redis: Redis, head: string) {
  return (await redis.eval(CREATE, 2, STREAM_KEY, archiveHead.key, head)) === 1;
}

/** Each start of a worker leaves a consumer behind. One that still runs comes back with its next read. */
export async function dropIdleConsumers(redis: Redis, idleFor = MINUTE) {
  await redis.eval(DROP_IDLE, 1, STREAM_KEY, idleFor);
}
