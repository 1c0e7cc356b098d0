import { statSync } from "node:fs";
import {
  type Check,
  failed,
  passed,
  warned,
} from "../../../src/config/check.ts";
import {
  loadConfig,
  loadTeam,
  policyFileOf,
  teamFileOf,
} from "../../../src/config/config.ts";
import { shownPath } from "../../../src/config/desk-files.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { starterCopyAt } from "../../../src/config/starters.ts";
import type { Team } from "../../../src/team/team.ts";
import { soloTeam } from "../../../src/team/team-file.ts";
import { shellQuoted } from "../../../src/text/shell-quote.ts";
import type { Results } from "./run.ts";

/** Undefined if the team file has an error, which `checkTeamFile` reports. */
export function teamIfValid(settings: Settings): Team | undefined {
  try {
    return loadTeam(settings)?.team ?? soloTeam();
  } catch {
    return undefined;
  }
}

export function checkTeamFile(settings: Settings): Check {
  const team = loadTeam(settings)?.team;
  const found = team
    ? `${teamFileOf(settings).shown}, with ${[...team.people.keys()].join(", ")}`
    : "none, so there is one person, owner";
  return passed("Team file", found);
}

export function checkPolicy(settings: Settings): Check {
  const { policyPath } = loadConfig(settings);
  const { path } = policyFileOf(settings, policyPath);
  const shown = shownPath(path);
  const copy = starterCopyAt(path, shown);
  if (copy && copy.text !== copy.latest) {
    const found = `${shown} is an old version of the starter policy`;
    return warned("Policy", found, "Run desk policy upgrade");
  }
  return passed("Policy", policyPath ? shown : "the shipped default");
}

export function checkWebhookSecrets({ agents }: Team, settings: Settings) {
  return [...agents].flatMap(([agent, { webhook }]) => {
    if (!webhook || process.env[webhook.secretEnv]?.trim()) return [];
    return failed(
      `Webhook of ${agent}`,
      `${webhook.secretEnv} is not set`,
      `Put its signing secret in ${shownPath(settings.envFile)} as ${webhook.secretEnv}.`,
    );
  });
}

export function checkEnvFile({ envFile }: Settings): Results {
  const stats = statSync(envFile, { throwIfNoEntry: false });
  if (!stats?.isFile() || (stats.mode & 0o077) === 0) return undefined;
  const shown = shownPath(envFile);
  const fix = `Run chmod 600 ${shellQuoted(shown)}`;
  return warned(shown, "other users of this machine can read it", fix);
}
