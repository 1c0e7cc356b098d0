// Creates and edits the team file, and copies the starter policy that it names.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { stringify } from "yaml";
import { loadTeam, teamFileOf } from "../../../src/config/config.ts";
import { shippedPolicy } from "../../../src/input/shipped.ts";
import { oneTypoFrom } from "../../../src/input/spelling.ts";
import { Refusal } from "../../../src/refusal.ts";
import { peopleNamed, type Team } from "../../../src/team/team.ts";
import { parseTeam, soloTeam } from "../../../src/team/team-file.ts";
import type { InitRun } from "./run.ts";
import { withItem, withValue } from "./yaml-edit.ts";

function starterTeam(person: string, timezone: string, policy: string): string {
  const name = stringify(person).trimEnd();
  return `# Who the people are. The policy file says which calls need them.
policy: policies/${policy}

people:
  ${name}:
    timezone: ${stringify(timezone).trimEnd()}

# A policy rule can name a group as its approvers:
# groups:
#   finance: [${name}]

# Managers decide by default, and can pause agents.
managers: [${name}]
`;
}

/** Copies a shipped policy and its tests into policies/ beside the team file, unless it is there already. */
export function copyStarterPolicy(run: InitRun, name: string): void {
  const policy = join(dirname(run.settings.teamFile), "policies", name);
  if (existsSync(policy)) return;
  mkdirSync(dirname(policy), { recursive: true });
  for (const file of [policy, policy.replace(/yaml$/, "test.yaml")]) {
    if (existsSync(file)) continue;
    copyFileSync(shippedPolicy(basename(file)), file);
    run.wrote(file);
  }
}

export function currentTeam({ settings }: InitRun): Team {
  return loadTeam(settings)?.team ?? soloTeam();
}

/** Gives the team file's new text, or refuses the change if the file would no longer load. */
function validated(
  { settings }: InitRun,
  change: string,
  makeText: () => string,
): string {
  try {
    const text = makeText();
    parseTeam(
      text.replace(/^\uFEFF/, ""),
      teamFileOf(settings).shown,
      settings.platforms,
    );
    return text;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal("invalid", `Cannot ${change}: ${error.message}`);
  }
}

/** `wanted` and `done` say what the edit is, for a refusal and for the output. */
function editTeam(
  run: InitRun,
  { wanted, done }: { wanted: string; done: string },
  edit: (text: string) => string,
): void {
  const { path, shown } = teamFileOf(run.settings);
  const before = readFileSync(path, "utf8");
  const after = validated(run, wanted, () => edit(before));
  if (after === before) return;
  writeFileSync(path, after);
  run.wrote(path, `${done} in ${shown}`);
}

export function setInTeam(run: InitRun, keys: string[], value: string): void {
  const setting = `${keys.join(".")} to ${value}`;
  editTeam(run, { wanted: `set ${setting}`, done: `Set ${setting}` }, (text) =>
    withValue(text, keys, value),
  );
}

/** The groups of `--group`. One that the team lacks will be made, unless it looks like a slip. */
export function readGroups(run: InitRun): string[] {
  const names = (run.options.group ?? [])
    .flatMap((given) => given.split(","))
    .map((name) => name.trim().toLowerCase());
  if (names.length === 0) return [];
  const team = existsSync(run.settings.teamFile)
    ? currentTeam(run)
    : soloTeam();
  const known = [...team.groups.keys(), "managers"];
  for (const name of names) {
    const meant = !known.includes(name) && oneTypoFrom(name, known);
    const problem =
      (!name && "needs a group's name.") ||
      (meant && `${name} is not a group. Did you mean ${meant}?`) ||
      (team.people.has(name) && `${name} is a person. Name a group.`) ||
      (team.chatGroups.has(name) &&
        `${name} is kept by a chat platform. Add them to it there.`);
    if (problem) throw new Refusal("invalid", `--group ${problem}`);
  }
  return names;
}

export function addToGroup(run: InitRun, person: string, group: string): void {
  const team = currentTeam(run);
  if (peopleNamed(team, [group]).includes(person)) return;
  const isManagers = group === "managers";
  const name =
    isManagers || team.groups.has(group) ? group : `a new group, ${group},`;
  const words = {
    wanted: `add ${person} to ${group}`,
    done: `Added ${person} to ${name}`,
  };
  const keys = isManagers ? [group] : ["groups", group];
  editTeam(run, words, (text) => withItem(text, keys, person));
}

/** Makes sure that there is a team file with the person in it, and gives their name. */
export function ensurePerson(run: InitRun, starterPolicy: string): string {
  const { options } = run;
  const { path, shown } = teamFileOf(run.settings);
  const named = options.person?.trim().toLowerCase();
  const timezone =
    options.timezone ??
    new Intl.DateTimeFormat().resolvedOptions().timeZone ??
    "UTC";
  if (existsSync(path)) {
    run.say(`Using ${shown}, which is already there`);
  } else {
    const text = validated(run, "use that --person or --timezone", () =>
      starterTeam(named ?? "owner", timezone, starterPolicy),
    );
    // The policy comes first, since a running service reads the team file as soon as it is there.
    copyStarterPolicy(run, starterPolicy);
    writeFileSync(path, text, { flag: "wx" });
    run.wrote(path);
  }
  const { people, managers } = currentTeam(run);
  const person = named ?? managers[0] ?? "owner";
  if (options.timezone || !people.has(person))
    setInTeam(run, ["people", person, "timezone"], timezone);
  return person;
}
