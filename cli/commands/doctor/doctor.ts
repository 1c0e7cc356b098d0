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
import { type NamedCheck, runChecks } from "./run.ts";
import { checkService } from "./service.ts";

const CHECKS: NamedCheck<Settings>[] = [
  ["Team file", checkTeamFile],
  ["Policy", checkPolicy],
  ["Webhooks", checkWebhookSecrets],
  [".env", checkEnvFile],
  ["Data folder", checkDataFolder],
  ["Redis", checkLedgerRedis],
  ["The queue's Redis", checkQueueRedis],
  ["Service", checkService],
  ...PLATFORMS.map(
    (platform): NamedCheck<Settings> => [
      platform.title,
      (settings) => checkPlatform(platform, settings, teamIfValid(settings)),
    ],
  ),
];

const HOOK_CHECKS = CODING_AGENTS.map((agent): NamedCheck<Settings> => {
  const name = `${agent.title} hook`;
  return [name, () => checkHook(agent, name)];
});

export async function examine(): Promise<Check[]> {
  let settings: Settings;
  try {
    settings = readSettings();
  } catch (error) {
    return [refused("Settings", error)];
  }
  // The hooks are tried first, because a hook starts the user's own desk if it is stopped.
  const hooks = await runChecks(HOOK_CHECKS, settings);
  return [...(await runChecks(CHECKS, settings)), ...hooks];
}
