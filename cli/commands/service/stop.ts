import { existsSync } from "node:fs";
import type { Settings } from "../../../src/config/settings.ts";
import { isDataFolderLost } from "../../../src/ledger/durability/lost-folder.ts";
import { rescuedIn } from "../../../src/ledger/embedded/open.ts";
import { serversIn } from "../../../src/ledger/embedded/processes.ts";
import { Refusal } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";
import {
  endProcess,
  isAlive,
  type ProcessId,
  processesOf,
  startTimeOf,
  waitUntil,
} from "../../background/processes.ts";
import {
  serviceName,
  systemService,
} from "../../background/service-manager.ts";
import { deskAnswersAt } from "../../service/client.ts";
import { withLedger } from "../../service/open-ledger.ts";
import { readSettings } from "../../settings.ts";
import { type Output, print } from "../../terminal/print.ts";

const REDIS_EXIT_MS = 5 * SECOND;

function embeddedServers({ redisUrl, dataDir }: Settings): ProcessId[] {
  const pids = !redisUrl && existsSync(dataDir) ? serversIn(dataDir) : [];
  return pids.map((pid) => ({ pid, startTime: startTimeOf(pid) }));
}

/** The last process to disconnect stops the embedded Redis, so one left by a kill is stopped by connecting once. */
async function stopRedis(servers: ProcessId[]): Promise<boolean> {
  if (servers.some(isAlive)) await withLedger(async () => {});
  return waitUntil(() => !servers.some(isAlive), REDIS_EXIT_MS);
}

async function refuseUnknownDesk({ url, dataDir }: Settings) {
  if (!(await deskAnswersAt(url))) return;
  throw new Refusal(
    "conflict",
    `A desk answers at ${url}, but you have no process on record for ${dataDir}, so nothing was stopped. If it is another folder's desk, run this there. Otherwise stop it where it was started.`,
  );
}

export async function stop(output: Output): Promise<void> {
  const settings = readSettings();
  const service = systemService(serviceName(settings));
  const hasService = existsSync(service.file);
  const { dataDir, isUsersOwn } = settings;
  const rescuedEarlier = rescuedIn(dataDir);
  const servers = embeddedServers(settings);
  const processes = processesOf(settings);
  // The service is stopped first, or its manager might start the desk again.
  if (hasService) await service.stop().catch(() => {});
  await Promise.all(processes.map(endProcess));
  if (processes.length === 0) await refuseUnknownDesk(settings);
  const redisRuns = !(await stopRedis(servers));

  const stopped = processes.length > 0;
  const pids = processes.map(({ pid }) => pid);
  const isLost = isDataFolderLost(dataDir);
  // A desk that loses its folder while it starts saves its ledger and exits before anyone stops it.
  const rescued = isLost
    ? rescuedIn(dataDir).slice(-1)
    : rescuedIn(dataDir).filter((one) => !rescuedEarlier.includes(one));
  const hookRestartsIt = isUsersOwn && !isLost;
  print(output, { stopped, pids, redis_running: redisRuns }, () => [
    stopped ? "The desk is stopped." : "The desk was not running.",
    redisRuns && "Its Redis runs until the other `desk` commands have ended.",
    rescued.map(
      (file) =>
        `Its data folder was deleted while it ran. Restore ${file} like a backup to have that ledger back.`,
    ),
    hookRestartsIt &&
      "A coding agent's hook starts it again at the agent's next tool call. To keep it stopped, close those agents.",
    hasService &&
      "Its service starts it at your next login, unless you run `desk service uninstall`.",
  ]);
}
