// This is separate from open.ts so that a report can start without loading the policy and chat code.
import { refuseSecondLedger } from "../../src/config/last-start.ts";
import type { Settings } from "../../src/config/settings.ts";
import { refuseUnsupported } from "../../src/ledger/durability/check.ts";
import { openEmbedded } from "../../src/ledger/embedded/open.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { connect } from "../../src/ledger/redis/connection.ts";
import { readSettings } from "../settings.ts";

async function openExternal(address: string) {
  const redis = await connect(address);
  return { redis, address, files: undefined, leave: () => redis.disconnect() };
}

/**
 * Connects to the ledger, and starts the embedded Redis whenever it is not running.
 * The result's `address` is the Redis's URL, or the embedded one's socket.
 */
export async function openLedger(
  settings: Settings,
  onRestartFailed?: (error: unknown) => void,
) {
  const { redisUrl, dataDir } = settings;
  if (!redisUrl) refuseSecondLedger(settings);
  const { redis, address, files, leave } = redisUrl
    ? await openExternal(redisUrl)
    : await openEmbedded(dataDir, onRestartFailed);
  const ledger = new Ledger(redis, settings);
  ledger.files = files;
  const close = async () => {
    ledger.close();
    await leave();
  };
  try {
    await refuseUnsupported(redis);
    // This throws if a later release wrote the ledger.
    await ledger.last();
    return { ledger, address, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** For a command that only reads the record. */
export async function withLedger<T>(
  read: (ledger: Ledger, address: string) => Promise<T>,
): Promise<T> {
  const { ledger, address, close } = await openLedger(readSettings());
  try {
    return await read(ledger, address);
  } finally {
    await close();
  }
}
