import type { Redis } from "ioredis";
import { Refusal } from "../refusal.ts";
import { checkWritable, reaching } from "./connection.ts";
import { CLUSTER } from "./failure.ts";

const AT_STAKE =
  "a used approval could be used again, and a decision could be lost";

/** Hosted services forbid CONFIG, but not INFO. */
async function readInfo(redis: Redis) {
  const info = await reaching(redis.info());
  return (field: string) => new RegExp(`^${field}:(\\S+)`, "m").exec(info)?.[1];
}

export async function refuseCluster(redis: Redis): Promise<void> {
  const info = await readInfo(redis);
  if (info("cluster_enabled") === "1")
    throw new Refusal("unavailable", CLUSTER);
}

/** Refuses a Redis that is too old, is a cluster or takes no writes. Returns a warning for one that may forget. */
export async function checkDurability(
  redis: Redis,
): Promise<string | undefined> {
  const info = await readInfo(redis);
  const version = info("redis_version");
  if (version && Number.parseInt(version, 10) < 7) {
    throw new Refusal(
      "unavailable",
      `Redis is version ${version}. Decision Desk needs 7.0 or later.`,
    );
  }
  await refuseCluster(redis);
  await checkWritable(redis);

  const syncs = await redis.config("GET", "appendfsync").catch(() => []);
  const policy = info("maxmemory_policy");
  const settings = [
    ["appendonly yes", info("aof_enabled"), "1"],
    ["appendfsync always", Object.values(syncs).at(-1), "always"],
    ["maxmemory-policy noeviction", policy, "noeviction"],
  ];
  const wrong = settings
    .filter(([, found, wanted]) => found !== undefined && found !== wanted)
    .map(([setting]) => setting);
  const hidden = settings
    .filter(([, found]) => found === undefined)
    .map(([setting]) => setting);
  const warnings: string[] = [];
  if (wrong.length > 0) {
    const risk =
      policy && policy !== "noeviction"
        ? `evict a key (its policy is ${policy})`
        : "forget a write";
    warnings.push(
      `This Redis may ${risk}: ${AT_STAKE}. Set ${wrong.join(", ")}.`,
    );
  }
  if (hidden.length > 0) {
    const stake = wrong.length > 0 ? "" : ` If it does not, ${AT_STAKE}.`;
    warnings.push(
      `Redis hides some of its settings, so check that it has ${hidden.join(", ")}.${stake}`,
    );
  }
  return warnings.join(" ") || undefined;
}
