import type { ClientContext, Redis, Result } from "ioredis";
import { FORMAT } from "./events.ts";
import { DIRECTORY_KEY, STREAM_KEY } from "./views/table.ts";

/** Guards come first. An absent record is the empty string. */
export type Step =
  | [guard: "same", hash: string, field: string, json: string]
  | [guard: "room", index: string, aboveScore: number, limit: number]
  | [guard: "has", stream: string, entry: string, unused: ""]
  | [write: "append", stream: string, json: string, unused: ""]
  | [write: "put", hash: string, field: string, json: string]
  | [write: "file", index: string, id: string, score: number | ""];

/** A commit that appended gives the id of its last entry in place of "done". */
export type Outcome =
  "done" | "clash" | "full" | "gone" | `${number}-${number}`;

// Redis does not roll a script back, so the first loop finds everything that could fail.
const SCRIPT = `
local types = { append = 'stream', put = 'hash', file = 'zset' }
local checked = {}
local function misfit(key, wanted)
  if checked[key] then return false end
  checked[key] = true
  local found = redis.call('TYPE', key).ok
  return found ~= 'none' and found ~= wanted
end

for i = 1, #ARGV, 4 do
  local step, key, a, b = ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3]
  if step == 'same' then
    if (redis.call('HGET', key, a) or '') ~= b then return 'clash' end
  elseif step == 'room' then
    if redis.call('ZCOUNT', key, '(' .. a, '+inf') >= tonumber(b) then return 'full' end
  elseif step == 'has' then
    if #redis.call('XRANGE', key, a, a) == 0 then return 'gone' end
  elseif misfit(key, types[step]) or (step == 'file' and misfit(KEYS[1], 'set')) then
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
  elseif step == 'file' and b == '' then
    redis.call('ZREM', key, a)
    if redis.call('EXISTS', key) == 0 then redis.call('SREM', KEYS[1], key) end
  elseif step == 'file' then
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

export function teachCommit(redis: Redis): void {
  redis.defineCommand("deskCommit", { numberOfKeys: 1, lua: SCRIPT });
  const lua = `#!lua flags=allow-oom${SCRIPT}`;
  redis.defineCommand("deskCommitEvenIfFull", { numberOfKeys: 1, lua });
}

/** Checks every guard and then makes every write, in one atomic step. */
export function commit(
  redis: Redis,
  steps: Step[],
  { evenIfFull = false } = {},
): Promise<Outcome> {
  const flat: (string | number)[] = [];
  for (const step of steps) flat.push(...step);
  return evenIfFull
    ? redis.deskCommitEvenIfFull(DIRECTORY_KEY, flat)
    : redis.deskCommit(DIRECTORY_KEY, flat);
}

export const append = (json: string): Step => ["append", STREAM_KEY, json, ""];
