import type { Redis } from "ioredis";
import { Refusal } from "../refusal.ts";

const NEEDED = {
  appendonly: "yes",
  appendfsync: "always",
  "maxmemory-policy": "noeviction",
};

const AT_STAKE =
  "a used approval could be used again, and a decision could be lost";

/** Refuses a Redis that is too old, and returns a warning for one that may forget. */
export async function checkDurability(
  redis: Redis,
): Promise<string | undefined> {
  const version = /redis_version:(\S+)/.exec(await redis.info("server"))?.[1];
  if (version && Number.parseInt(version, 10) < 7) {
    throw new Refusal(
      "unavailable",
      `Redis is version ${version}. Decision Desk needs 7.0 or later.`,
    );
  }
  const fixes: string[] = [];
  for (const [name, wanted] of Object.entries(NEEDED)) {
    const reply = await redis.config("GET", name).catch(() => undefined);
    if (!reply) {
      return `Redis does not show its settings. If it can forget a write or evict a key, ${AT_STAKE}. It needs appendonly yes, appendfsync always and maxmemory-policy noeviction.`;
    }
    if (!Object.values(reply).includes(wanted)) fixes.push(`${name} ${wanted}`);
  }
  if (fixes.length === 0) return undefined;
  return `This Redis may forget a write or evict a key: ${AT_STAKE}. Set ${fixes.join(", ")}.`;
}
