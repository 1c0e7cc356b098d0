import type { Logger } from "pino";
import { groupLookup } from "../../adapters/chat/groups.ts";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import { type Config, loadConfig } from "../../src/config/config.ts";
import { createLog } from "../../src/config/log.ts";
import type { Settings } from "../../src/config/settings.ts";
import { CallLog } from "../../src/ledger/call-log.ts";
import { refusalIfVolatile } from "../../src/ledger/durability/check.ts";
import type { Ledger } from "../../src/ledger/ledger.ts";
import { checkWritable } from "../../src/ledger/redis/connection.ts";
import { KeyStore } from "../../src/ledger/seal/key-store.ts";
import { sealIfStarted } from "../../src/ledger/seal/sealer.ts";
import {
  IN_FORCE,
  requireRecordedFiles,
  rosters,
} from "../../src/operations/access/roster.ts";
import type { Context } from "../../src/operations/context.ts";
import type { Team } from "../../src/team/team.ts";
import { readSettings } from "../settings.ts";
import { commandConfig } from "./command-config.ts";
import { openLedger } from "./open-ledger.ts";
import { ownFilesOf } from "./own-files.ts";
import { protectLedger } from "./protect.ts";

export type OpenContext = Awaited<ReturnType<typeof open>>;

/** The service refuses a Redis that may lose writes. A command may still read it, pause and revoke. */
async function refuseVolatile(
  ledger: Ledger,
  { redisUrl, allowsVolatile, replicas }: Settings,
  isService: boolean,
): Promise<void> {
  if (!redisUrl || allowsVolatile) return;
  ledger.refusalToStore = await refusalIfVolatile(ledger.redis, replicas);
  if (!ledger.refusalToStore || !isService) return;
  // The address may be a replica's, which needs a different fix.
  await checkWritable(ledger.redis);
  throw ledger.refusalToStore;
}

async function open(
  settings: Settings,
  log: Logger,
  configOf: (ledger: Ledger) => Promise<Config>,
  { isService = false } = {},
) {
  const { dataDir, teamFile, chat } = settings;
  const opened = await openLedger(settings, (err) =>
    log.error({ err }, "Redis is down"),
  );
  const { ledger, address } = opened;
  const callLog = new CallLog(ledger.redis, log);
  const close = () => callLog.flush().then(opened.close);
  try {
    await refuseVolatile(ledger, settings, isService);
    const config = await configOf(ledger);
    const context: Context & { keyStore: KeyStore } = {
      ledger,
      keyStore: new KeyStore(dataDir, settings.sealKey, address),
      callLog,
      config,
      teamFile,
      ownFiles: ownFilesOf(settings, address),
      url: isService ? settings.serviceUrl : settings.url,
      platforms: Object.keys(chat).filter((name) => chat[name]),
      directory: groupLookup(PLATFORMS, chat, Date.now),
      log,
      now: Date.now,
    };
    protectLedger(context, settings, address, isService);
    return { context, address, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Opens the context of the service, whose team and policy files are the ones in force. */
export async function openContext(settings: Settings, log: Logger) {
  const config = loadConfig(settings);
  const checked = async (ledger: Ledger) => {
    await requireRecordedFiles(ledger, settings, config);
    return config;
  };
  return open(settings, log, checked, { isService: true });
}

/**
 * For a command that works on Redis directly, whether or not the service runs.
 * `fallbackTeam` is the team if the team file is unreadable and no service has recorded one.
 */
export async function withContext<T>(
  work: (context: OpenContext["context"]) => Promise<T>,
  fallbackTeam?: Team,
): Promise<T> {
  const settings = readSettings();
  const log = await createLog("silent");
  const { context, close } = await open(settings, log, async (ledger) =>
    commandConfig(settings, await ledger.get(rosters, IN_FORCE), fallbackTeam),
  );
  const { ledger, keyStore } = context;
  let hasStored = false;
  ledger.onStored = () => {
    hasStored = true;
  };
  try {
    return await work(context);
  } finally {
    // There may be no service to seal the new events. If this fails, the next service seals them or reports why.
    if (hasStored) await sealIfStarted(ledger, keyStore).catch(() => {});
    await close();
  }
}
