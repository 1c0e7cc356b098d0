import { existsSync } from "node:fs";
import { loadTeam, policyFileOf } from "../../../src/config/config.ts";
import { shownPath } from "../../../src/config/desk-files.ts";
import { readTextFile } from "../../../src/input/text-file.ts";
import { parsePolicy } from "../../../src/policy/file/load.ts";
import { checkNames } from "../../../src/policy/file/team-names.ts";
import type { Policy } from "../../../src/policy/policy.ts";
import { readSettings } from "../../settings.ts";

/** Loads a policy as the service would. The names in it are checked only if there is a team file. */
export function openPolicy(file: string): Policy {
  const policy = parsePolicy(readTextFile(file), file);
  const teamConfig = loadTeam(readSettings());
  if (teamConfig) checkNames(policy, teamConfig.team);
  return policy;
}

/** Finds the named file in the working folder, or else in the desk's. With no name, it is the policy in force. */
export function policyFile(named?: string): string {
  if (named && existsSync(named)) return named;
  const settings = readSettings();
  const { path } = policyFileOf(
    settings,
    named ?? loadTeam(settings)?.policyPath,
  );
  return named && !existsSync(path) ? named : shownPath(path);
}
