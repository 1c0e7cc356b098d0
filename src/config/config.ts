import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Severity } from "../calls/severity.ts";
import { shippedPolicy } from "../input/shipped.ts";
import { readTextFile } from "../input/text-file.ts";
import { parsePolicy } from "../policy/file/load.ts";
import { checkNames } from "../policy/file/team-names.ts";
import type { Policy } from "../policy/policy.ts";
import type { Team } from "../team/team.ts";
import { parseTeam, soloTeam } from "../team/team-file.ts";
import { sha256 } from "../text/hash.ts";
import { shownPath } from "./desk-files.ts";
import type { Settings } from "./settings.ts";

/** Something wrong with the files that does not stop the service, and goes on the desk instead. */
export interface ConfigProblem {
  key: string;
  title: string;
  detail: string;
  severity: Severity;
}

/** The team and the policy in force. */
export interface Config {
  team: Team;
  /** The SHA-256 of the team file's text, or `NO_TEAM_FILE`. */
  teamHash: string;
  /** The policy file that the team file names, as it is written there. */
  policyPath?: string;
  policy: Policy;
  problems: ConfigProblem[];
}

export type TeamConfig = Pick<Config, "team" | "teamHash" | "policyPath">;

/** A file's path, and what messages and reasons call it. */
export interface NamedFile {
  path: string;
  shown: string;
}

export const NO_TEAM_FILE = sha256("");

export function teamFileOf({ teamFile }: Settings): NamedFile {
  return { path: teamFile, shown: shownPath(teamFile) };
}

export function policyFileOf(
  settings: Settings,
  policyPath?: string,
): NamedFile {
  if (policyPath === undefined) {
    return {
      path: shippedPolicy("default.yaml"),
      shown: "policies/default.yaml",
    };
  }
  const path = resolve(dirname(settings.teamFile), policyPath);
  return { path, shown: policyPath };
}

export function teamFrom(
  text: string,
  file: string,
  { platforms }: Settings,
): TeamConfig {
  return { ...parseTeam(text, file, platforms), teamHash: sha256(text) };
}

/** Undefined when there is no team file, and DESK_CONFIG names none. */
export function loadTeam(settings: Settings): TeamConfig | undefined {
  const { path, shown } = teamFileOf(settings);
  if (!settings.teamFileIsNamed && !existsSync(path)) return undefined;
  return teamFrom(readTextFile(path, shown), shown, settings);
}

export function loadConfig(settings: Settings): Config {
  const teamConfig = loadTeam(settings) ?? {
    team: soloTeam(),
    teamHash: NO_TEAM_FILE,
  };
  const { path, shown } = policyFileOf(settings, teamConfig.policyPath);
  const policy = parsePolicy(readTextFile(path, shownPath(path)), shown);
  checkNames(policy, teamConfig.team);
  return { ...teamConfig, policy, problems: [] };
}
