// The roster is a copy in Redis of who is in the running service's team. It serves commands that
// cannot read the team file, and shows who has left when the file changes.

import { randomUUID } from "node:crypto";
import { type Config, NO_TEAM_FILE, teamFileOf } from "../../config/config.ts";
import type { Settings } from "../../config/settings.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { sideTable } from "../../ledger/views/table.ts";
import { fileHashes, tokens } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import type { Context } from "../context.ts";

export interface Roster {
  /** The path that the service reads its team from. */
  teamFile?: string;
  hasOwnPolicy?: boolean;
  people: string[];
  managers: string[];
}

/** The id of the only roster. */
export const IN_FORCE = "in force";
export const rosters = sideTable<Roster>("roster");

/**
 * For each person, a random id that lasts until they leave the team. A later person of the same
 * name gets a new one.
 */
export const memberships = sideTable<string>("memberships");

export async function membershipOf(tx: Transaction, person: string) {
  const known = await tx.get(memberships, person);
  if (known) return known;
  const id = randomUUID();
  tx.put(memberships, person, id);
  return id;
}

/** Stores the current team, and ends the sign-ins and tokens of people who have left it. */
export async function recordRoster(context: Context, tx: Transaction) {
  const before = await tx.get(rosters, IN_FORCE);
  const { people, managers } = context.config.team;
  const { teamFile } = context;
  const roster = {
    teamFile,
    hasOwnPolicy: context.config.policyPath !== undefined,
    people: [...people.keys()],
    managers,
  };
  if (JSON.stringify(before) === JSON.stringify(roster)) return;
  tx.put(rosters, IN_FORCE, roster);

  for (const person of (await context.ledger.getAll(memberships)).keys()) {
    if (!people.has(person)) tx.put(memberships, person, undefined);
  }
  // Starting in a folder that has no team file must not revoke everyone's token.
  if (context.config.teamHash === NO_TEAM_FILE) return;
  for (const token of (await context.ledger.getAll(tokens)).values()) {
    if (token.kind !== "person" || token.revokedAt) continue;
    if (people.has(token.name)) continue;
    tx.emit({ type: "token.revoked", at: context.now(), hash: token.hash });
  }
}

/**
 * Refuses to start without the team or the policy that the ledger has on record. The desk would
 * otherwise fall back on one person and the default policy, which could be looser.
 */
export async function requireRecordedFiles(
  ledger: Ledger,
  settings: Settings,
  config: Config,
): Promise<void> {
  const [roster, teamHash, policyHash] = await Promise.all([
    ledger.get(rosters, IN_FORCE),
    ledger.get(fileHashes, "team.changed"),
    ledger.get(fileHashes, "policy.changed"),
  ]);
  if (teamHash === undefined || teamHash === NO_TEAM_FILE) return;
  const { shown } = teamFileOf(settings);
  const recordedAt = roster?.teamFile ?? settings.teamFile;
  if (config.teamHash === NO_TEAM_FILE) {
    throw new Refusal(
      "invalid",
      `${shown} is missing, but this desk has a team, last read from ${recordedAt}. Put that file back, or name it in DESK_CONFIG. To begin again with one person and the default policy, run \`desk init\`.`,
    );
  }

  const isAnotherTeam = config.teamHash !== teamHash;
  const isByDefault = settings.isUsersOwn && !settings.teamFileIsNamed;
  if (isAnotherTeam && isByDefault && recordedAt !== settings.teamFile) {
    throw new Refusal(
      "invalid",
      `This ledger's team was last read from ${recordedAt}, not from your own ${shown}. Name the one that you mean in DESK_CONFIG.`,
    );
  }

  // A roster of ledger format 2 does not say whether the team file named a policy.
  const hadPolicy = roster?.hasOwnPolicy ?? isAnotherTeam;
  if (hadPolicy && !config.policyPath && config.policy.hash !== policyHash) {
    throw new Refusal(
      "invalid",
      `${shown} names no policy, but this desk has had one of its own. Put its \`policy:\` line back. For the default policy, name a copy of policies/default.yaml there.`,
    );
  }
}
