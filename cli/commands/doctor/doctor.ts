import { CODING_AGENTS } from "../../../adapters/agent/hooks/registry.ts";
import { PLATFORMS } from "../../../adapters/chat/platforms.ts";
import { type Check, failed, refused } from "../../../src/config/check.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { isDataFolderLost } from "../../../src/ledger/durability/lost-folder.ts";
import { rescuedIn } from "../../../src/ledger/embedded/open.ts";
import { readSettings } from "../../settings.ts";
import { checkFiles } from "./files.ts";
import { checkHook } from "./hooks.ts";
import { checkPlatform } from "./platforms.ts";
import { checkRedis } from "./redis.ts";
import { checkService } from "./service.ts";

/** Looking at the embedded Redis would make a new, empty folder in the place of a lost one. */
async function checkData(settings: Settings): Promise<Check[]> {
  const { dataDir, redisUrl } = settings;
  if (!isDataFolderLost(dataDir)) return checkRedis(settings);
  const rescued = rescuedIn(dataDir).at(-1);
  const restore = rescued
    ? `Restore ${rescued}, which has its ledger, like a backup.`
    : "Stop the desk if it runs, and restore the folder from a backup.";
  const lost = failed(
    "Data folder",
    `${dataDir} was deleted or emptied`,
    `${restore} To begin again without it, run desk start, and install each hook again.`,
  );
  return [lost, ...(redisUrl ? await checkRedis(settings) : [])];
}

/** Every check that can still be made is made, so that one run names all the fixes. */
export async function examine(): Promise<Check[]> {
  let settings: Settings;
  try {
    settings = readSettings();
  } catch (error) {
    return [refused("Settings", error)];
  }
  const { checks, team } = checkFiles(settings);
  // These come first, since a hook starts the user's own desk if that is stopped.
  const hooks = await Promise.all(CODING_AGENTS.map(checkHook));
  const others = await Promise.all([
    checkData(settings),
    checkService(settings),
    ...PLATFORMS.map((platform) => checkPlatform(platform, settings, team)),
  ]);
  return [...checks, ...others.flat(), ...hooks.flat()];
}
