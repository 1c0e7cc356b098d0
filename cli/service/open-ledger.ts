// Apart from open.ts, so that a report starts without the code of the policy and the platforms.
import { refuseSecondLedger } from "../../src/config/last-start.ts";
import type { Settings } from "../../src/config/settings.ts";
import { connect } from "../../src/ledger/connection.ts";
import { refuseCluster } from "../../src/ledger/durability.ts";
import {
  ensureEmbedded,
  leaveEmbedded,
  socketOf,
} from "../../src/ledger/embedded.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { readSettings } from "../settings.ts";

export interface OpenLedger {
  ledger: Ledger;
  /** The ledger's Redis: a URL, or the embedded one's socket. */
  address: string;
  /** `finish` still has the connection. */
  close(finish?: () => Promise<void>): Promise<void>;
}

/** Connects to the ledger, and starts the embedded Redis whenever it is not running. */
export async function openLedger(
  settings: Settings,
  onRestartFailed: (error: unknown) => void = () => {},
): Promise<OpenLedger> {
  const { redisUrl, dataDir } = settings;
  if (!redisUrl) refuseSecondLedger(settings);
  const address = redisUrl ?? socketOf(dataDir);
  const reach = async () => {
    if (!redisUrl) await ensureEmbedded(dataDir);
    return connect(address);
  };
  // Another command may have been stopping the embedded Redis just as we found it.
  const redis = await (redisUrl ? reach() : reach().catch(reach));

  let isClosing = false;
  redis.on("close", () => {
    if (!redisUrl && !isClosing) ensureEmbedded(dataDir).catch(onRestartFailed);
  });
  const ledger = new Ledger(redis, settings);
  const close: OpenLedger["close"] = async (finish) => {
    isClosing = true;
    await finish?.();
    ledger.close();
    if (!redisUrl) await leaveEmbedded(dataDir, redis).catch(() => {});
    redis.disconnect();
  };
  try {
    await refuseCluster(redis);
    await ledger.last();
    return { ledger, address, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** For a command that only reads the record. */
export async function withLedger<T>(
  read: (ledger: Ledger) => Promise<T>,
): Promise<T> {
  const { ledger, close } = await openLedger(readSettings());
  try {
    return await read(ledger);
  } finally {
    await close();
  }
}
