import { CODING_AGENTS } from "../../../adapters/agent/hooks/registry.ts";
import { PLATFORMS } from "../../../adapters/chat/platforms.ts";
import { type Check, refused } from "../../../src/config/check.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { readSettings } from "../../settings.ts";
import { checkFiles } from "./files.ts";
import { checkHook } from "./hooks.ts";
import { checkPlatform } from "./platforms.ts";
import { checkRedis } from "./redis.ts";
import { checkService } from "./service.ts";

/** Every check that can still be made is made, so that one run names all the fixes. */
export async function examine(): Promise<Check[]> {
  let settings: Settings;
  try {
    settings = readSettings();
  } catch (error) {
    return [refused("Settings", error)];
  }
  const { checks, team } = checkFiles(settings);
  const others = await Promise.all([
    checkRedis(settings),
    checkService(settings),
    ...PLATFORMS.map((platform) => checkPlatform(platform, settings, team)),
    ...CODING_AGENTS.map(checkHook),
  ]);
  return [...checks, ...others.flat()];
}
