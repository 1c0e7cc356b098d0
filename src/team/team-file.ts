import { oneOf, oneTypoFrom, quoted } from "../input/spelling.ts";
import type { Field } from "../input/yaml-field.ts";
import { parseYaml } from "../input/yaml-file.ts";
import type { PlatformKeys } from "./chat-ids.ts";
import { readLinkHosts } from "./link-hosts.ts";
import { readDigest, readQuiet, readTimezone } from "./local-time.ts";
import type { AgentSettings, ChatIds, Person, Team } from "./team.ts";

const NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.@+:/ -]{0,127}$/u;
const NINE_IN_THE_MORNING = 9 * 60;

function readNamed<Value>(
  section: Field | undefined,
  read: (field: Field, name: string) => Value,
): Map<string, Value> {
  const values = new Map<string, Value>();
  for (const [name, field] of section?.named() ?? []) {
    if (!NAME.test(name)) {
      throw field.refusal(
        `${quoted(name)} cannot be a name. Use letters, digits, dots, dashes and underscores.`,
      );
    }
    values.set(name, read(field, name));
  }
  return values;
}

function readChatIds(
  platforms: PlatformKeys[],
  keys: Partial<Record<string, Field>>,
  kind: keyof PlatformKeys["ids"],
): ChatIds {
  const found: ChatIds = {};
  for (const { name, ids } of platforms) {
    const read = ids[kind];
    if (read && keys[name]) found[name] = read(keys[name]);
  }
  return found;
}

function readPeople(section: Field | undefined, platforms: PlatformKeys[]) {
  const names = platforms.map(({ name }) => name);
  const owners = new Map<string, string>();
  const covers = new Map<Person, Field>();
  const people = readNamed(section, (field, name) => {
    if (name === "managers") {
      throw field.refusal(
        "managers cannot be a person. Is it indented too far?",
      );
    }
    const keys = field.keys([...names, "timezone", "digest", "quiet", "cover"]);
    const chatIds = readChatIds(platforms, keys, "member");
    for (const [platform, id] of Object.entries(chatIds)) {
      const owner = owners.get(id);
      if (owner) {
        throw field.refusal(
          `${name} has the same ${platform} id as ${owner}. Give each person their own.`,
        );
      }
      owners.set(id, name);
    }
    const person: Person = {
      name,
      chatIds,
      timezone: keys.timezone ? readTimezone(keys.timezone) : "UTC",
      digest: keys.digest ? readDigest(keys.digest) : [NINE_IN_THE_MORNING],
      quiet: keys.quiet && readQuiet(keys.quiet),
    };
    if (keys.cover) covers.set(person, keys.cover);
    return person;
  });
  // A cover may be listed after the person whom they cover for.
  for (const [person, field] of covers)
    person.cover = readCover(field, person, people);
  return people;
}

function readCover(field: Field, { name }: Person, people: Team["people"]) {
  const [cover, ...more] = readMembers(field, people);
  if (more.length > 0) throw field.refusal("cover takes one person. Keep one.");
  if (cover !== name) return cover;
  throw field.refusal(`${name} cannot be their own cover. Name someone else.`);
}

function readMembers(
  list: Field,
  people: Team["people"],
  groups?: Team["groups"],
  chatGroups?: Team["chatGroups"],
): string[] {
  const items = list.isEmpty ? [] : list.items();
  const members = items.flatMap((item) => {
    const name = item.word();
    if (chatGroups?.has(name)) {
      throw item.refusal(
        `${list.name} names ${name}, a chat group, whose members may only decide calls. Name people instead.`,
      );
    }
    const found = people.has(name) ? [name] : groups?.get(name);
    if (found) return found;
    const meant = oneTypoFrom(name, people.keys());
    const fix = meant ? `Did you mean ${meant}?` : "Add or remove them.";
    throw item.refusal(
      `${list.name} names ${quoted(name)}, who is not under people. ${fix}`,
    );
  });
  return [...new Set(members)];
}

/** The ids of a channel or a chat group, which needs one on at least one platform. */
function readIds(field: Field, kind: "channel" | "group", all: PlatformKeys[]) {
  const names = all.filter(({ ids }) => ids[kind]).map(({ name }) => name);
  const ids = readChatIds(all, field.keys(names), kind);
  if (Object.keys(ids).length > 0) return ids;
  const keys = oneOf(names.map((name) => `${name}:`));
  throw field.refusal(`${kind} ${field.name} has no id. Add ${keys}.`);
}

function readWebhook(field: Field): AgentSettings["webhook"] {
  const { url, secret_env } = field.keys(["url", "secret_env"]);
  if (!url || !secret_env) {
    throw field.refusal(
      "webhook needs both url and secret_env. Add the other.",
    );
  }
  // The errors quote neither value, since either may be a secret.
  const address = url.text().trim();
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw url.refusal("url is not an address. Start it with https://.");
  }
  const secretEnv = secret_env.text().trim();
  if (!/^(?!whsec_)[A-Za-z_]\w*$/.test(secretEnv)) {
    throw secret_env.refusal(
      "secret_env is not a variable's name. Put the secret in .env and its name here.",
    );
  }
  return { url: address, secretEnv };
}

function readAgent(field: Field): AgentSettings {
  const { max_open, webhook } = field.keys(["max_open", "webhook"]);
  return {
    maxOpen: max_open?.count(),
    webhook: webhook && readWebhook(webhook),
  };
}

function readSource(field: Field): { expectEvery?: number } {
  const { expect_every } = field.keys(["expect_every"]);
  return { expectEvery: expect_every?.positiveDuration() };
}

function readKeep(field: Field): number {
  const keep = field.duration();
  if (keep > 0) return keep;
  throw field.wrong("Use a longer time, or leave keep out to archive nothing.");
}

/** `policyPath` is as written, and relative to the team file. */
export function parseTeam(
  text: string,
  file: string,
  platforms: PlatformKeys[],
): { team: Team; policyPath?: string } {
  const top = parseYaml(text, file);
  const lists = platforms.flatMap(({ lists = {} }) => Object.entries(lists));
  const keys = top.keys([
    "policy",
    "people",
    "managers",
    "groups",
    "channels",
    "agents",
    "sources",
    "keep",
    "links",
    ...lists.map(([key]) => key),
  ]);
  const people = readPeople(keys.people, platforms);
  const chatGroups: Team["chatGroups"] = new Map();
  const groups = readNamed(keys.groups, (field, name) => {
    if (people.has(name) || name === "managers") {
      const taken = people.has(name) ? "a person's name" : "built in";
      throw field.refusal(`${name} is ${taken}. Give the group another name.`);
    }
    if (!field.isMap) return readMembers(field, people);
    chatGroups.set(name, readIds(field, "group", platforms));
    return [];
  });
  const managers =
    keys.managers && readMembers(keys.managers, people, groups, chatGroups);
  if (!managers?.length) {
    throw (keys.managers ?? top).refusal(
      "there are no managers, so nobody could decide. List someone under people, and add `managers: [NAME]`.",
    );
  }
  const channels = readNamed(keys.channels, (field) =>
    readIds(field, "channel", platforms),
  );
  const ids = [
    ...[...people.values()].map(({ chatIds }) => chatIds),
    ...chatGroups.values(),
    ...channels.values(),
  ];
  const inUse = platforms.filter(({ name }) => ids.some((one) => one[name]));
  const team: Team = {
    accountShapes: new Map(inUse.map((one) => [one.name, one.accountShape])),
    people,
    managers,
    groups,
    chatGroups,
    channels,
    agents: readNamed(keys.agents, readAgent),
    sources: readNamed(keys.sources, readSource),
    links: readLinkHosts(keys.links),
    idLists: new Map(
      lists.map(([key, read]) => [key, keys[key]?.list().map(read) ?? []]),
    ),
    keep: keys.keep && readKeep(keys.keep),
  };
  return { team, policyPath: keys.policy?.text().trim() };
}

/** The team when there is no team file: one owner, in the machine's time zone. */
export function soloTeam(): Team {
  const { team } = parseTeam("people: { owner: }\nmanagers: [owner]", "", []);
  const { timeZone = "UTC" } = new Intl.DateTimeFormat().resolvedOptions();
  for (const owner of team.people.values()) owner.timezone = timeZone;
  return team;
}
