// A chat group's members are known only to its platform. A decision sees the team file plus the
// few members who bear on it, so every rule about people holds for them too.
import type { ChatIds, Person, Team } from "./team.ts";

export interface ChatGroup {
  name: string;
  ids: ChatIds;
}

/** Where someone was found to be a member. */
export interface Membership {
  group: string;
  platform: string;
}

export interface Member extends Membership {
  person: Person;
}

/** How any process asks the platforms. It fails if it cannot give an answer under a minute old. */
export interface Directory {
  /** Whether this process has the platform's token. */
  reaches(platform: string): boolean;
  isMember(platform: string, group: string, account: string): Promise<boolean>;
  /**
   * One id for each member, to count them by and never to decide by. Where a platform only counts
   * members, those who are not among `likely` get made-up ids.
   */
  survey(platform: string, group: string, likely: string[]): Promise<string[]>;
}

export function chatGroupsNamed(
  team: Team,
  names: readonly string[],
): ChatGroup[] {
  return [...new Set(names)].flatMap((name) => {
    const ids = team.chatGroups.get(name);
    return ids ? [{ name, ids }] : [];
  });
}

export function hasChatGroupsOn(team: Team, platform: string): boolean {
  return [...team.chatGroups.values()].some((ids) => ids[platform]);
}

/** An account that is not under `people`. No name there can have brackets. */
export function guestOn(platform: string, chatId: string): Person {
  return {
    name: `${chatId} (${platform})`,
    chatIds: { [platform]: chatId },
    timezone: "UTC",
    digest: [],
    isGuest: true,
  };
}

/** The team file vouches that its people differ. A guest differs only from another account on their platform. */
export function areKnownApart(a: Person, b: Person): boolean {
  if (!a.isGuest && !b.isGuest) return a.name !== b.name;
  return Object.entries(a.chatIds).some(
    ([platform, id]) => (b.chatIds[platform] ?? id) !== id,
  );
}

export function withMembers(team: Team, members: Member[]): Team {
  if (members.length === 0) return team;
  const people = new Map(team.people);
  const groups = new Map(team.groups);
  for (const { person, group } of members) {
    people.set(person.name, person);
    groups.set(group, [...(groups.get(group) ?? []), person.name]);
  }
  return { ...team, people, groups };
}
