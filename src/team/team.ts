export const PLATFORMS = ["slack", "discord"] as const;
export type PlatformName = (typeof PLATFORMS)[number];
export const PLATFORM_TITLES: Record<PlatformName, string> = {
  slack: "Slack",
  discord: "Discord",
};

/** A person's or a channel's id on each platform. */
export type ChatIds = Partial<Record<PlatformName, string>>;

export interface Person extends ChatIds {
  name: string;
  /** An IANA zone. */
  timezone: string;
  /** Minutes after local midnight, ascending. Empty means no digest. */
  digest: number[];
  /** Minutes after local midnight; `from` is the larger when it spans midnight. */
  quiet?: { from: number; to: number };
}

export interface AgentSettings {
  maxOpen?: number;
  webhook?: { url: string; secretEnv: string };
}

/** The team file. Names ignore case, so every name here is in lower case. */
export interface Team {
  people: Map<string, Person>;
  /** Never empty. */
  managers: string[];
  groups: Map<string, string[]>;
  channels: Map<string, ChatIds>;
  agents: Map<string, AgentSettings>;
  /** `expectEvery` is in milliseconds. */
  sources: Map<string, { expectEvery?: number }>;
  /** Slack workspaces, beside the app's own, whose members may click. */
  slackWorkspaces: string[];
}

/** The people behind names of people and groups. A name the team lacks means nobody. */
export function peopleNamed(team: Team, names: readonly string[]): string[] {
  const members = names.flatMap((name) => {
    if (team.people.has(name)) return [name];
    return team.groups.get(name) ?? (name === "managers" ? team.managers : []);
  });
  return [...new Set(members)];
}

export function personWithChatId(
  team: Team,
  platform: PlatformName,
  chatId: string,
): Person | undefined {
  return [...team.people.values()].find((one) => one[platform] === chatId);
}

export function isManager(team: Team, person: string): boolean {
  return team.managers.includes(person);
}

/** A relay may name a person by their name in any case, or by a chat id. */
export function requesterNamed(team: Team, given: string | undefined) {
  const name = given?.trim();
  if (!name) return undefined;
  const person = PLATFORMS.map((platform) =>
    personWithChatId(team, platform, name),
  ).find(Boolean);
  return person?.name ?? name.toLowerCase();
}

/** Whose desk a finding is on. What is meant for people who have all left goes to the managers. */
export function audienceOf(team: Team, names: string[]): string[] {
  const people = peopleNamed(team, names);
  return people.length > 0 ? people : team.managers;
}
