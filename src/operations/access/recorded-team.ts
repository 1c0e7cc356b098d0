// A desk that has had a team never falls back on one person and the default policy, which could be looser.
import { type Config, NO_TEAM_FILE, teamPlace } from "../../config/config.ts";
import type { Settings } from "../../config/settings.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { fileHashes } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { IN_FORCE, rosters } from "./roster.ts";

/** Refuses files that lack the team or the policy that the ledger has on record. */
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
  const { shown } = teamPlace(settings);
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
