// The Lua script that stores a transaction. It knows nothing about holds or any other record: it
// checks a list of guards and then makes a list of writes, in one atomic step.
import type { ClientContext, Redis, Result } from "ioredis";
import { FORMAT } from "./events.ts";
import { orUnavailable } from "./redis/connection.ts";
import { DIRECTORY_KEY, STREAM_KEY } from "./views/table.ts";

/** The empty string stands for an absent record in a guard, and deletes in a write. */
export type Step =
  | [guard: "same", hash: string, field: string, json: string]
  | [guard: "capacity", index: string, aboveScore: number, limit: number]
  | [guard: "has", stream: string, entry: string, unused: ""]
  | [write: "append", stream: string, json: string, unused: ""]
  | [write: "put", hash: string, field: string, json: string]
  | [write: "index", index: string, id: string, score: number | ""];

/** Which kind of guard failed. On success it is the id of the last entry appended, or "done" if none was. */
export type Outcome =
  "conflict" | "at-capacity" | "entry-missing" | "done" | `${number}-${number}`;

// Redis does not roll a script back, so the first loop finds everything that could fail.
const SCRIPT = `
local types = { append = 'stream', put = 'hash', index = 'zset' }
local checked = {}
local function hasWrongType(key, wanted)
  if checked[key] then return false end
  checked[key] = true
  local found = redis.call('TYPE', key).ok
  return found ~= 'none' and found ~= wanted
end

for i = 1, #ARGV, 4 do
  local step, key, a, b = ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3]
  if step == 'same' then
    if (redis.call('HGET', key, a) or '') ~= b then return 'conflict' end
  elseif step == 'capacity' then
    if redis.call('ZCOUNT', key, '(' .. a, '+inf') >= tonumber(b) then return 'at-capacity' end
  elseif step == 'has' then
    if #redis.call('XRANGE', key, a, a) == 0 then return 'entry-missing' end
  elseif hasWrongType(key, types[step]) or (step == 'index' and hasWrongType(KEYS[1], 'set')) then
    return redis.error_reply('WRONGTYPE a key near ' .. key .. ' is damaged: run desk ledger rebuild')
  end
end

local outcome = 'done'
for i = 1, #ARGV, 4 do
  local step, key, a, b = ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3]
  if step == 'append' then
    outcome = redis.call('XADD', key, '*', 'v', '${FORMAT}', 'event', a)
  elseif step == 'put' and b == '' then
    redis.call('HDEL', key, a)
  elseif step == 'put' then
    redis.call('HSET', key, a, b)
  elseif step == 'index' and b == '' then
    redis.call('ZREM', key, a)
    if redis.call('EXISTS', key) == 0 then redis.call('SREM', KEYS[1], key) end
  elseif step == 'index' then
    redis.call('ZADD', key, b, a)
    redis.call('SADD', KEYS[1], key)
  end
end
return outcome
`;

type Script<Context extends ClientContext> = (
  directory: string,
  steps: (string | number)[],
) => Result<Outcome, Context>;

declare module "ioredis" {
  interface RedisCommander<Context> {
    deskCommit: Script<Context>;
    deskCommitEvenIfFull: Script<Context>;
  }
}

/** Must be called on a connection before `commit` is. */
export function defineCommit(redis: Redis): void {
  redis.defineCommand("deskCommit", { numberOfKeys: 1, lua: SCRIPT });
  const lua = `#!lua flags=allow-oom${SCRIPT}`;
  redis.defineCommand("deskCommitEvenIfFull", { numberOfKeys: 1, lua });
}

/** With `evenIfFull`, Redis makes the writes even when it is at `maxmemory`. */
export function commit(
  redis: Redis,
  steps: Step[],
  { evenIfFull = false } = {},
): Promise<Outcome> {
  const flat: (string | number)[] = [];
  for (const step of steps) flat.push(...step);
  const script = evenIfFull ? "deskCommitEvenIfFull" : "deskCommit";
  return orUnavailable(redis[script](DIRECTORY_KEY, flat));
}

export const append = (json: string): Step => ["append", STREAM_KEY, json, ""];
