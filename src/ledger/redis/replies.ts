// Parsers for the Redis replies that ioredis leaves flat.
import type { Redis } from "ioredis";

/** Splits a reply of the form name, value, name, value. */
export function pairsOf(flat: string[]): [name: string, value: string][] {
  const pairs: [string, string][] = [];
  for (let i = 0; i < flat.length; i += 2) {
    pairs.push([flat[i] as string, flat[i + 1] as string]);
  }
  return pairs;
}

/** Returns a function that reads one field of a reply to INFO. */
export const infoFields = (info: string) => (name: string) =>
  new RegExp(`^${name}:(\\S+)`, "m").exec(info)?.[1];

/** The fields of each consumer group of a stream, which must exist. */
export async function consumerGroups(redis: Redis, key: string) {
  const groups = (await redis.xinfo("GROUPS", key)) as string[][];
  return groups.map((fields) => Object.fromEntries(pairsOf(fields)));
}
