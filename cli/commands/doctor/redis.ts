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
import { isDataFolderLost } from "../../../src/ledger/durability/lost-folder.ts";
import { openEmbedded, rescuedIn } from "../../../src/ledger/embedded/open.ts";
import {
  connect,
  describeAddress,
} from "../../../src/ledger/redis/connection.ts";
import { askSentinels } from "../../../src/ledger/redis/sentinel.ts";
import { describeSentinelFailure } from "../../../src/ledger/redis/unreachable.ts";
import { checkLedger } from "./ledger.ts";
import type { Results } from "./run.ts";

export function checkDataFolder({ dataDir }: Settings): Results {
  if (!isDataFolderLost(dataDir)) return undefined;
  const rescued = rescuedIn(dataDir).at(-1);
  const restore = rescued
    ? `Restore ${rescued}, which has its ledger, like a backup.`
    : "Stop the desk if it runs, and restore the folder from a backup.";
  return failed(
    "Data folder",
    `${dataDir} was deleted or emptied`,
    `${restore} To begin again without it, run desk start, and install each hook again.`,
  );
}

async function checkEmbedded(settings: Settings): Promise<Check[]> {
  const { dataDir } = settings;
  // Opening the embedded Redis would make a new, empty folder in place of the lost one.
  if (isDataFolderLost(dataDir)) return [];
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
      ...(await checkLedger(redis, settings)),
    ];
  } finally {
    await leave();
  }
}

/** A connection needs only one Sentinel, so a fault in another would go unnoticed until a failover. */
async function checkSentinels(name: string, text: string): Promise<Check> {
  const address = parseSentinelAddress(text);
  const answers = await askSentinels(address);
  const failing = answers.filter((one) => !one.primary);
  const found = `${answers.length - failing.length} of ${answers.length} answer`;
  if (failing.length > 0) {
    const causes = failing.map((one) =>
      describeSentinelFailure(one, address.name),
    );
    return warned(name, `${found}.`, causes.join(" "));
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

/** `settings` is given only for the ledger's Redis. */
async function checkExternal(
  use: Use,
  address: string,
  settings?: Settings,
): Promise<Check[]> {
  const prefix = use === "queue" ? "The queue's " : "";
  const name = `${prefix}Redis`;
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
    const durability = fix ? warned(name, found, fix) : passed(name, found);
    const checks = [refusal ? refused(name, refusal) : durability];
    if (isSentinelAddress(address))
      checks.push(await checkSentinels(`${prefix}Sentinels`, address));
    if (settings) checks.push(...(await checkLedger(redis, settings)));
    return checks;
  } finally {
    redis.disconnect();
  }
}

export function checkLedgerRedis(settings: Settings): Promise<Check[]> {
  if (!settings.redisUrl) return checkEmbedded(settings);
  return checkExternal("ledger", settings.redisUrl, settings);
}

export async function checkQueueRedis({ queueUrl }: Settings) {
  return queueUrl ? checkExternal("queue", queueUrl) : undefined;
}
