// The list of all that `desk doctor` checks. Every check that can be made is made, so one run names all the fixes.
import { CODING_AGENTS } from "../../../adapters/agent/hooks/registry.ts";
import { PLATFORMS } from "../../../adapters/chat/platforms.ts";
import { type Check, refused } from "../../../src/config/check.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { readSettings } from "../../settings.ts";
import {
  checkEnvFile,
  checkPolicy,
  checkTeamFile,
  checkWebhookSecrets,
  teamIfValid,
} from "./files.ts";
import { checkHook } from "./hooks.ts";
import { checkPlatform } from "./platforms.ts";
import { checkDataFolder, checkLedgerRedis, checkQueueRedis } from "./redis.ts";
import { runChecks } from "./run.ts";
import { checkService } from "./service.ts";

export async function examine(): Promise<Check[]> {
  let settings: Settings;
  try {
    settings = readSettings();
  } catch (error) {
    return [refused("Settings", error)];
  }
  // The hooks are tried first, because a hook starts the user's own desk if it is stopped.
  const hooks = CODING_AGENTS.map((agent) => {
    const name = `${agent.title} hook`;
    return [name, () => checkHook(agent, name)];
  });
  const hookChecks = await runChecks(Object.fromEntries(hooks));

  const team = teamIfValid(settings);
  const platforms = PLATFORMS.map((platform) => [
    platform.title,
    () => checkPlatform(platform, settings, team),
  ]);
  const checks = await runChecks({
    "Team file": () => checkTeamFile(settings),
    // The team file names the policy file.
    Policy: () => team && checkPolicy(settings),
    Webhooks: () => team && checkWebhookSecrets(team, settings),
    ".env": () => checkEnvFile(settings),
    "Data folder": () => checkDataFolder(settings),
    Redis: () => checkLedgerRedis(settings),
    "The queue's Redis": () => checkQueueRedis(settings),
    Service: () => checkService(settings),
    ...Object.fromEntries(platforms),
  });
  return [...checks, ...hookChecks];
}
