import { maskOf } from "../calls/fingerprint.ts";
import { maskText } from "../calls/masking.ts";
import type { TeamConfig } from "../config/config.ts";
import {
  type AgentSettings,
  type ChatIds,
  DEFAULT_MAX_OPEN,
  type Person,
} from "../team/team.ts";
import {
  exactTime,
  plain,
  type Setting,
  type Settings,
  time,
} from "./setting.ts";

const members = (items: string[]): Setting => ({ items, gain: "yes" });

const spellIds = (ids: ChatIds) =>
  Object.entries(ids).map(([platform, id]) => `${platform} ${id}`);

const clock = (minutes: number) =>
  new Date(minutes * 60_000).toISOString().slice(11, 16);

function personSettings(person: Person): Settings {
  const { name, chatIds, timezone, digest, quiet, cover } = person;
  const hours = quiet && `${clock(quiet.from)}-${clock(quiet.to)}`;
  const digests = digest.map(clock).join(" and ") || "off";
  return [
    [`${name}'s chat ids`, members(spellIds(chatIds))],
    [`${name}'s timezone`, { ...plain(timezone), unset: plain("UTC") }],
    [`${name}'s digest`, { ...plain(digests), unset: plain("09:00") }],
    [`${name}'s quiet hours`, plain(hours)],
    [`${name}'s cover`, members(cover ? [cover] : [])],
  ];
}

/** Many services put the secret in the address itself, so only its host is kept readable. */
function spellAddress(url: string): string {
  const { origin, href } = new URL(url);
  if (href === `${origin}/`) return maskText(origin);
  return `${maskText(origin)}/${maskOf(href)}`;
}

function agentSettings([name, agent]: [string, AgentSettings]): Settings {
  const { maxOpen = DEFAULT_MAX_OPEN, webhook } = agent;
  const maximum = (most: number) => ({ items: [String(most)], leeway: most });
  const hooks = (webhook ? [webhook] : []).map(
    ({ url, secretEnv }) =>
      `${spellAddress(url)} signed with ${maskText(secretEnv)}`,
  );
  return [
    [
      `agents.${name}.max_open`,
      { ...maximum(maxOpen), unset: maximum(DEFAULT_MAX_OPEN) },
    ],
    [`agents.${name}.webhook`, members(hooks)],
  ];
}

/** All that the team file means, with no secret in it. */
export function outlineOfTeam({ team, policyPath }: TeamConfig): Settings {
  const each = <T>(
    named: Map<string, T>,
    section: string,
    settingOf: (value: T, name: string) => Setting,
  ): Settings =>
    [...named].map(([name, value]) => [section + name, settingOf(value, name)]);
  return [
    // A new path loosens nothing by itself. The new file is judged as an edit of the policy.
    ["policy", plain(policyPath && maskText(policyPath))],
    ["managers", members(team.managers)],
    ["people", members([...team.people.keys()])],
    ...each(team.groups, "groups.", (people, name) =>
      members([...people, ...spellIds(team.chatGroups.get(name) ?? {})]),
    ),
    ...[...team.people.values()].flatMap(personSettings),
    ...each(team.idLists, "", members),
    // A channel gives nobody a vote, but its readers see the calls.
    ...each(team.channels, "channels.", (ids) => ({
      items: spellIds(ids),
      gain: "maybe",
    })),
    // An agent can make a link to any page of such a host.
    ["links", members(team.links)],
    // A shorter `keep` is looser, since less of the record stays in Redis.
    [
      "keep",
      team.keep
        ? { ...time(team.keep), leeway: 1 / team.keep }
        : plain("for good"),
    ],
    ...[...team.agents].flatMap(agentSettings),
    ...[...team.sources].map(([name, { expectEvery }]): Settings[number] => [
      `sources.${name}.expect_every`,
      plain(expectEvery && exactTime(expectEvery)),
    ]),
  ];
}
