import type { Redis } from "ioredis";
import { reaching } from "./connection.ts";

const SET = `#!lua flags=allow-oom
return redis.call('SET', KEYS[1], unpack(ARGV))`;

/**
 * Keeps a value for a while, even in a full Redis: a sign-in or a form may be the way to a denial.
 * False if `ifAbsent` found one there.
 */
export async function keepFor(
  redis: Redis,
  key: string,
  value: string,
  life: number,
  { ifAbsent = false } = {},
): Promise<boolean> {
  const options = ["PX", life, ...(ifAbsent ? ["NX"] : [])];
  return (await reaching(redis.eval(SET, 1, key, value, ...options))) !== null;
}
