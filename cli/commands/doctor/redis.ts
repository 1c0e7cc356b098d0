import { type Check, passed, refused } from "../../../src/config/check.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { connect, describeAddress } from "../../../src/ledger/connection.ts";
import { checkDurability } from "../../../src/ledger/durability.ts";
import {
  ensureEmbedded,
  leaveEmbedded,
  socketOf,
} from "../../../src/ledger/embedded.ts";

async function checkEmbedded(dataDir: string): Promise<Check> {
  await ensureEmbedded(dataDir);
  const redis = await connect(socketOf(dataDir));
  try {
    await checkDurability(redis);
    return passed("Redis", `embedded, with its data in ${dataDir}`);
  } finally {
    await leaveEmbedded(dataDir, redis).finally(() => redis.disconnect());
  }
}

async function checkOutside(name: string, address: string): Promise<Check> {
  const redis = await connect(address);
  try {
    const warning = await checkDurability(redis);
    if (warning) return { name, result: "warning", found: warning };
    return passed(name, describeAddress(address));
  } finally {
    redis.disconnect();
  }
}

export async function checkRedis({
  redisUrl,
  queueUrl,
  dataDir,
}: Settings): Promise<Check[]> {
  const ledger = redisUrl
    ? checkOutside("Redis", redisUrl)
    : checkEmbedded(dataDir);
  const checks = [ledger.catch((error) => refused("Redis", error))];
  if (queueUrl) {
    const name = "The queue's Redis";
    checks.push(
      checkOutside(name, queueUrl).catch((error) => refused(name, error)),
    );
  }
  return Promise.all(checks);
}
