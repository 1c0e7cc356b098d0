// Only its platform knows who is in a chat group. For each decision, the few members who matter are
// looked up and added to the team, so that every rule about people applies to them too.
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

/** Looks up the members of chat groups. It throws rather than give an answer that is over a minute old. */
export interface Directory {
  /** Whether this process has the platform's token. */
  hasToken(platform: string): boolean;
  isMember(platform: string, group: string, account: string): Promise<boolean>;
  /**
   * One id for each member, only for counting them. Where a platform gives just a count, the members
   * who are not among `likely` get made-up ids.
   */
  listMembers(
    platform: string,
    group: string,
    likely: string[],
  ): Promise<string[]>;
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

/** A person for an account that is not in the team file. The brackets keep the name from clashing with one there. */
export function guestOn(platform: string, chatId: string): Person {
  return {
    name: `${chatId} (${platform})`,
    chatIds: { [platform]: chatId },
    timezone: "UTC",
    digest: [],
    isGuest: true,
  };
}

/** Whether two are surely different people. A guest could be anyone who has no other account on the guest's platform. */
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
