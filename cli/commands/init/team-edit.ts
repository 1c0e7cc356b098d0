import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { loadTeam, teamPlace } from "../../../src/config/config.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { Team } from "../../../src/team/team.ts";
import { parseTeam, soloTeam } from "../../../src/team/team-file.ts";
import type { Dialogue } from "./dialogue.ts";
import type { InitOptions } from "./options.ts";
import { copyStarterPolicy, starterTeam } from "./starter-files.ts";
import { withValue } from "./yaml-edit.ts";

export function currentTeam(settings: Settings): Team {
  return loadTeam(settings)?.team ?? soloTeam();
}

/** Runs an edit or a check of the team file, and words its refusal as one of this change. */
function orRefuse<T>(change: string, attempt: () => T): T {
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal("invalid", `Cannot ${change}: ${error.message}`);
  }
}

/** Sets one value in the team file, but only if the file would still load. */
export function setInTeam(
  dialogue: Dialogue,
  settings: Settings,
  path: string[],
  value: string,
): void {
  const { path: file, shown } = teamPlace(settings);
  const before = readFileSync(file, "utf8");
  const setting = `${path.join(".")} to ${value}`;
  const after = orRefuse(`set ${setting}`, () => {
    const text = withValue(before, path, value);
    parseTeam(text.replace(/^\uFEFF/, ""), shown, settings.platforms);
    return text;
  });
  if (after === before) return;
  writeFileSync(file, after);
  dialogue.wrote(file, `Set ${setting} in ${shown}`);
}

/** Makes sure that there is a team file with this person in it, and gives their name. */
export function ensurePerson(
  dialogue: Dialogue,
  settings: Settings,
  options: InitOptions,
  starter = "default.yaml",
): string {
  const { path, shown } = teamPlace(settings);
  const named = options.person?.trim().toLowerCase();
  const timezone =
    options.timezone ??
    new Intl.DateTimeFormat().resolvedOptions().timeZone ??
    "UTC";
  if (!existsSync(path)) {
    const text = starterTeam(named ?? "owner", timezone, starter);
    orRefuse("use that --person or --timezone", () =>
      parseTeam(text, shown, settings.platforms),
    );
    // The policy comes first, since a running service reads the team file as soon as it is there.
    const policy = copyStarterPolicy(path, starter);
    writeFileSync(path, text, { flag: "wx" });
    for (const file of [path, ...policy]) dialogue.wrote(file);
  } else {
    dialogue.say(`Using ${shown}, which is already there`);
  }
  const { people, managers } = currentTeam(settings);
  const person = named ?? managers[0] ?? "owner";
  if (options.timezone || !people.has(person)) {
    setInTeam(dialogue, settings, ["people", person, "timezone"], timezone);
  }
  return person;
}
