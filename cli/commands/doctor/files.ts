import { statSync } from "node:fs";
import {
  type Check,
  failed,
  passed,
  refused,
  warned,
} from "../../../src/config/check.ts";
import {
  loadConfig,
  loadTeam,
  policyPlace,
  teamPlace,
} from "../../../src/config/config.ts";
import type { Settings } from "../../../src/config/settings.ts";
import type { Team } from "../../../src/team/team.ts";
import { soloTeam } from "../../../src/team/team-file.ts";

function checkEnvFile(): Check[] {
  const mode = statSync(".env", { throwIfNoEntry: false })?.mode;
  if (mode === undefined || (mode & 0o077) === 0) return [];
  return [
    warned(
      ".env",
      "other users of this machine can read it",
      "Run chmod 600 .env",
    ),
  ];
}

function checkWebhookSecrets({ agents }: Team): Check[] {
  return [...agents].flatMap(([agent, { webhook }]) => {
    if (!webhook || process.env[webhook.secretEnv]?.trim()) return [];
    const { secretEnv } = webhook;
    return failed(
      `Webhook of ${agent}`,
      `${secretEnv} is not set`,
      `Put its signing secret in .env as ${secretEnv}.`,
    );
  });
}

function checkPolicy(settings: Settings): Check {
  try {
    const { policyPath } = loadConfig(settings);
    const { shown } = policyPlace(settings, policyPath);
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
      ...checkWebhookSecrets(team),
    ];
    return { checks: [...checks, ...checkEnvFile()], team };
  } catch (error) {
    return { checks: [refused("Team file", error), ...checkEnvFile()] };
  }
}
