import {
  type Config,
  loadConfig,
  loadTeam,
  NO_TEAM_FILE,
} from "../../src/config/config.ts";
import type { Settings } from "../../src/config/settings.ts";
import type { Roster } from "../../src/operations/access/roster.ts";
import { Refusal } from "../../src/refusal.ts";
import type { Person, Team } from "../../src/team/team.ts";
import { soloTeam } from "../../src/team/team-file.ts";

/** The team as the service last recorded it, which is only names. */
function teamOf({ people, managers }: Roster): Team {
  const entries = people.map((name): [string, Person] => [
    name,
    { name, chatIds: {}, timezone: "UTC", digest: [] },
  ]);
  return { ...soloTeam(), people: new Map(entries), managers };
}

/**
 * The team and the policy for a command that works on Redis. The local files are used only if they
 * are the ones that the service recorded, and are read only if the command needs them.
 */
export function commandConfig(
  settings: Settings,
  roster: Roster | undefined,
  fallbackTeam?: Team,
): Config {
  const hasOtherFiles =
    roster?.teamFile && roster.teamFile !== settings.teamFile;
  let loaded: Config | undefined;
  return {
    get team() {
      if (hasOtherFiles) return teamOf(roster);
      try {
        return (
          loadTeam(settings)?.team ?? (roster ? teamOf(roster) : soloTeam())
        );
      } catch (error) {
        // As in the service, the last good team stays in force.
        const team = roster ? teamOf(roster) : fallbackTeam;
        if (!team) throw error;
        return team;
      }
    },
    get policy() {
      if (hasOtherFiles) {
        throw new Refusal(
          "conflict",
          `This needs the desk's own policy, and its team file is ${roster.teamFile}. Run this in that folder, or set DESK_CONFIG to that file.`,
        );
      }
      loaded ??= loadConfig(settings);
      if (roster?.hasOwnPolicy && !loaded.policyPath) {
        throw new Refusal(
          "conflict",
          `This needs the desk's own policy, but ${settings.teamFile} is missing or names none. Put it back as it was.`,
        );
      }
      return loaded.policy;
    },
    teamHash: NO_TEAM_FILE,
    problems: [],
  };
}
