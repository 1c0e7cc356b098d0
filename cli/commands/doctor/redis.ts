import type { Redis } from "ioredis";
import {
  type Check,
  failed,
  passed,
  refused,
  warned,
} from "../../../src/config/check.ts";
import { refuseSecondLedger } from "../../../src/config/last-start.ts";
import {
  describeHost,
  isSentinelAddress,
  parseSentinelAddress,
} from "../../../src/config/sentinel-address.ts";
import type { Settings } from "../../../src/config/settings.ts";
import {
  checkDurability,
  refusalIfVolatile,
  type Use,
} from "../../../src/ledger/durability/check.ts";
import { openEmbedded, rescuedIn } from "../../../src/ledger/embedded/open.ts";
import {
  connect,
  describeAddress,
} from "../../../src/ledger/redis/connection.ts";
import { askSentinels } from "../../../src/ledger/redis/sentinel.ts";
import { describeSentinelFailure } from "../../../src/ledger/redis/unreachable.ts";
import { checkArchive } from "./archive.ts";
import { checkRecordedFiles } from "./files.ts";
import { checkHistory } from "./history.ts";
import { checkSealKey } from "./seal.ts";

/** The ledger's history, and what it needs from outside Redis. */
async function checkBeside(redis: Redis, settings: Settings) {
  return [
    ...(await checkRecordedFiles(redis, settings)),
    ...(await checkHistory(redis)),
    ...(await checkSealKey(redis, settings)),
    ...(await checkArchive(redis, settings.archiveDir)),
  ];
}

async function checkEmbedded(settings: Settings): Promise<Check[]> {
  const { dataDir } = settings;
  refuseSecondLedger(settings);
  const { redis, address, files, leave } = await openEmbedded(dataDir);
  try {
    files.checkRoom();
    await checkDurability(redis);
    return [
      passed(
        "Redis",
        `embedded, with its data in ${dataDir} and its socket at ${address}`,
      ),
      ...rescuedIn(dataDir).map((file) =>
        failed(
          "Data folder",
          `It was deleted or replaced while the desk ran. The ledger of that time is in ${file}.`,
          "Restore that file like a backup if you want the ledger back, and then delete it.",
        ),
      ),
      ...(await checkBeside(redis, settings)),
    ];
  } finally {
    await leave();
  }
}

/** A connection needs only one of them, so the others could be at fault unseen until a failover. */
async function checkSentinels(name: string, text: string): Promise<Check> {
  const address = parseSentinelAddress(text);
  const answers = await askSentinels(address);
  const troubled = answers.filter((one) => !one.primary);
  const found = `${answers.length - troubled.length} of ${answers.length} answer`;
  if (troubled.length > 0) {
    const troubles = troubled.map((one) =>
      describeSentinelFailure(one, address.name),
    );
    return warned(name, `${found}.`, troubles.join(" "));
  }
  const named = answers.flatMap(({ primary }) => primary ?? []);
  const primaries = [...new Set(named.map(describeHost))];
  if (primaries.length > 1) {
    return warned(
      name,
      `They name different primaries: ${primaries.join(", ")}.`,
      "If a failover is not under way, check that they reach each other.",
    );
  }
  if (answers.length > 1)
    return passed(name, `${found}, and the primary is ${primaries[0]}`);
  return warned(
    name,
    "The address has only one, and the desk cannot start while that one is down.",
    "List them all, with commas between.",
  );
}

const NAMES = {
  ledger: { redis: "Redis", sentinels: "Sentinels" },
  queue: { redis: "The queue's Redis", sentinels: "The queue's Sentinels" },
};

async function checkOutside(
  use: Use,
  address: string,
  settings?: Settings,
): Promise<Check[]> {
  const names = NAMES[use];
  const redis = await connect(address);
  try {
    const { promise, fix } = await checkDurability(
      redis,
      use,
      settings?.replicas,
    );
    const found = `${describeAddress(address)}. ${promise}`;
    const refusal =
      settings?.allowsVolatile === false &&
      (await refusalIfVolatile(redis, settings.replicas));
    const kept = fix
      ? warned(names.redis, found, fix)
      : passed(names.redis, found);
    const checks = [refusal ? refused(names.redis, refusal) : kept];
    if (isSentinelAddress(address))
      checks.push(await checkSentinels(names.sentinels, address));
    if (settings) checks.push(...(await checkBeside(redis, settings)));
    return checks;
  } finally {
    redis.disconnect();
  }
}

export async function checkRedis(settings: Settings): Promise<Check[]> {
  const { redisUrl, queueUrl } = settings;
  const ledger = redisUrl
    ? checkOutside("ledger", redisUrl, settings)
    : checkEmbedded(settings);
  const queue = queueUrl
    ? checkOutside("queue", queueUrl)
    : Promise.resolve([]);
  const checks = await Promise.all([
    ledger.catch((error) => refused(NAMES.ledger.redis, error)),
    queue.catch((error) => refused(NAMES.queue.redis, error)),
  ]);
  return checks.flat();
}
