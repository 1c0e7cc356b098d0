import { statSync } from "node:fs";
import type { Redis } from "ioredis";
import {
  type Check,
  failed,
  passed,
  refused,
  warned,
} from "../../../src/config/check.ts";
import {
  type Config,
  loadConfig,
  loadTeam,
  policyPlace,
  teamPlace,
} from "../../../src/config/config.ts";
import { shownPath } from "../../../src/config/desk-files.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { starterCopyAt } from "../../../src/config/starters.ts";
import { Ledger } from "../../../src/ledger/ledger.ts";
import { requireRecordedFiles } from "../../../src/operations/access/roster.ts";
import type { Team } from "../../../src/team/team.ts";
import { soloTeam } from "../../../src/team/team-file.ts";
import { shellQuoted } from "../../../src/text/shell-quote.ts";

function checkEnvFile({ envFile }: Settings): Check[] {
  const found = statSync(envFile, { throwIfNoEntry: false });
  if (!found?.isFile() || (found.mode & 0o077) === 0) return [];
  const shown = shownPath(envFile);
  return [
    warned(
      shown,
      "other users of this machine can read it",
      `Run chmod 600 ${shellQuoted(shown)}`,
    ),
  ];
}

function checkWebhookSecrets({ agents }: Team, { envFile }: Settings): Check[] {
  return [...agents].flatMap(([agent, { webhook }]) => {
    if (!webhook || process.env[webhook.secretEnv]?.trim()) return [];
    const { secretEnv } = webhook;
    return failed(
      `Webhook of ${agent}`,
      `${secretEnv} is not set`,
      `Put its signing secret in ${shownPath(envFile)} as ${secretEnv}.`,
    );
  });
}

function checkPolicy(settings: Settings): Check {
  try {
    const { policyPath } = loadConfig(settings);
    const { path } = policyPlace(settings, policyPath);
    const shown = shownPath(path);
    const copy = starterCopyAt(path, shown);
    if (copy && copy.text !== copy.latest) {
      return warned(
        "Policy",
        `${shown} is an old version of the starter policy`,
        "Run desk policy upgrade",
      );
    }
    return passed("Policy", policyPath ? shown : "the shipped default");
  } catch (error) {
    return refused("Policy", error);
  }
}

/** Also gives the team, if its file loads. */
export function checkFiles(settings: Settings): {
  checks: Check[];
  team?: Team;
} {
  try {
    const loaded = loadTeam(settings);
    const team = loaded?.team ?? soloTeam();
    const found = loaded
      ? `${teamPlace(settings).shown}, with ${[...team.people.keys()].join(", ")}`
      : "none, so there is one person, owner";
    const checks = [
      passed("Team file", found),
      checkPolicy(settings),
      ...checkWebhookSecrets(team, settings),
    ];
    return { checks: [...checks, ...checkEnvFile(settings)], team };
  } catch (error) {
    return { checks: [refused("Team file", error), ...checkEnvFile(settings)] };
  }
}

/** Nothing unless `desk start` would refuse files that load, for lack of the team or policy on record. */
export async function checkRecordedFiles(
  redis: Redis,
  settings: Settings,
): Promise<Check[]> {
  let config: Config;
  try {
    config = loadConfig(settings);
  } catch {
    // `checkFiles` has said why.
    return [];
  }
  return requireRecordedFiles(new Ledger(redis), settings, config).then(
    () => [],
    (error) => [refused("Team on record", error)],
  );
}
