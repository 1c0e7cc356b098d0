/** A person's or a channel's id on each chat platform, by the platform's name. */
export type ChatIds = Record<string, string>;

export interface Person {
  name: string;
  chatIds: ChatIds;
  /** An IANA zone. */
  timezone: string;
  /** Minutes after local midnight, ascending. Empty means no digest. */
  digest: number[];
  /** Minutes after local midnight; `from` is larger than `to` when the hours span midnight. */
  quiet?: { from: number; to: number };
  /** Who decides calls in their place while they are away. */
  cover?: string;
  /** Set by `withAbsences`, and never on the team as its file gives it. */
  away?: { until?: number };
  /** Set for a member of a chat group who is not in the team file. */
  isGuest?: true;
}

export const DEFAULT_MAX_OPEN = 200;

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
  /** The ids of the groups that a chat platform keeps. Their entries in `groups` are empty. */
  chatGroups: Map<string, ChatIds>;
  channels: Map<string, ChatIds>;
  agents: Map<string, AgentSettings>;
  /** `expectEvery` is in milliseconds. */
  sources: Map<string, { expectEvery?: number }>;
  /** The hosts whose addresses may be shown as links. */
  links: string[];
  /** The lists of ids that chat platforms keep under keys of their own. */
  idLists: Map<string, string[]>;
  /** Matches an account id, for each platform that the file uses. */
  accountShapes: Map<string, RegExp>;
  /** The age in milliseconds at which records move to the archive. If absent, they stay in Redis. */
  keep?: number;
}

/** The people behind names of people and groups. A name the team lacks means nobody. */
export function peopleNamed(team: Team, names: readonly string[]): string[] {
  const members = names.flatMap((name) => {
    if (team.people.has(name)) return [name];
    return team.groups.get(name) ?? (name === "managers" ? team.managers : []);
  });
  return [...new Set(members)];
}

/** How many people these names can stand for. A chat group can be of any size. */
export function headcountOf(team: Team, names: readonly string[]): number {
  return names.some((name) => team.chatGroups.has(name))
    ? Infinity
    : peopleNamed(team, names).length;
}

export function personWithChatId(
  team: Team,
  platform: string,
  chatId: string,
): Person | undefined {
  return [...team.people.values()].find(
    (one) => one.chatIds[platform] === chatId,
  );
}

export function hasChat({ chatIds }: Person): boolean {
  return Object.keys(chatIds).length > 0;
}

export function hasChatId(person: Person, id = ""): boolean {
  return Object.values(person.chatIds).includes(id);
}

export function isManager(team: Team, person: string): boolean {
  return team.managers.includes(person);
}

/** A relay may name a person by their name in any case, or by a chat id. */
export function requesterNamed(team: Team, given: string | undefined) {
  const name = given?.trim();
  if (!name) return undefined;
  const person = [...team.people.values()].find((one) => hasChatId(one, name));
  return person?.name ?? name.toLowerCase();
}

/** Whose desk a finding is on. What is meant for people who have all left goes to the managers. */
export function audienceOf(team: Team, names: string[]): string[] {
  const people = peopleNamed(team, names);
  return people.length > 0 ? people : team.managers;
}
