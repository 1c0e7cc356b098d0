import type { Logger } from "pino";
import { loadConfig } from "../src/config/config.ts";
import { readSettings, type Settings } from "../src/config/settings.ts";
import { CallLog } from "../src/ledger/call-log.ts";
import { connect } from "../src/ledger/connection.ts";
import {
  ensureEmbedded,
  leaveEmbedded,
  socketOf,
} from "../src/ledger/embedded.ts";
import { Ledger } from "../src/ledger/ledger.ts";
import { createLog } from "../src/log.ts";
import type { Desk } from "../src/operations/desk.ts";

export interface OpenDesk {
  desk: Desk;
  /** The ledger's Redis: a URL, or the embedded one's socket. */
  address: string;
  close(): Promise<void>;
}

/** Loads the files and connects to the ledger, starting the embedded Redis if it is not running. */
export async function openDesk(
  settings: Settings,
  log: Logger,
): Promise<OpenDesk> {
  const { redisUrl, dataDir, url } = settings;
  const config = loadConfig(settings);
  const address = redisUrl ?? socketOf(dataDir);
  const reach = async () => {
    if (!redisUrl) await ensureEmbedded(dataDir);
    return connect(address);
  };
  // Another command may have been stopping the embedded Redis just as we found it.
  const redis = await (redisUrl ? reach() : reach().catch(reach));

  let isClosing = false;
  redis.on("close", () => {
    if (redisUrl || isClosing) return;
    ensureEmbedded(dataDir).catch((err) => log.error({ err }, "Redis is down"));
  });
  const ledger = new Ledger(redis);
  const callLog = new CallLog(redis, log);
  const close = async () => {
    isClosing = true;
    await callLog.flush();
    if (!redisUrl) await leaveEmbedded(dataDir, redis).catch(() => {});
    redis.disconnect();
  };
  try {
    await ledger.last();
  } catch (error) {
    await close();
    throw error;
  }
  const desk = { ledger, callLog, config, url, log, now: Date.now };
  return { desk, address, close };
}

/** For a command that works on Redis directly, whether or not the service runs. */
export async function withDesk<T>(
  work: (desk: Desk) => Promise<T>,
): Promise<T> {
  const { desk, close } = await openDesk(
    readSettings(),
    await createLog("silent"),
  );
  try {
    return await work(desk);
  } finally {
    await close();
  }
}
