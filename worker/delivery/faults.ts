import type { Platform } from "../../src/cards/platform.ts";
import type { Context } from "../../src/operations/context.ts";
import {
  clearFault,
  type Fault,
  openFaults,
} from "../../src/operations/findings/faults.ts";
import type { Copy } from "../../src/operations/holds/copies.ts";
import type { Team } from "../../src/team/team.ts";

const PREFIX = "undelivered:";
export const NOBODY_TO_TELL: Fault = {
  key: `${PREFIX}nobody`,
  title: "A held call had no channel or person in chat to go to",
  detail:
    "Give the approvers a chat id in the team file, or name a default channel there. `desk init` can do it.",
};

const keyFor = (platform: string, id: string | undefined) =>
  `${PREFIX}${platform}:${id}`;

/** One fault for each channel or person, however many messages it has kept from them. */
export function faultKeyOf(
  team: Team,
  platform: string,
  { person, channel }: Copy,
): string {
  return keyFor(
    platform,
    person ? team.people.get(person)?.chatIds[platform] : channel,
  );
}

export function faultOf(
  team: Team,
  platform: Platform,
  copy: Copy,
  cause: string,
): Fault {
  const key = faultKeyOf(team, platform.name, copy);
  const { person, channel } = copy;
  if (person) {
    const title = `Direct messages to ${person} on ${platform.title} cannot be delivered`;
    return { key, title, detail: cause, for: ["managers", person] };
  }
  const title = `Cards cannot be delivered to the ${platform.title} channel ${channel}`;
  return {
    key,
    title,
    detail: `${cause} Until then they go to the approvers' DMs.`,
  };
}

/** A wrong id is mended by taking it out of the team file, after which no delivery will ever clear its fault. */
export async function clearFaultsOfFormerIds(context: Context): Promise<void> {
  const { channels, people } = context.config.team;
  const ofPeople = [...people.values()].map(({ chatIds }) => chatIds);
  const named = [...channels.values(), ...ofPeople].flatMap(Object.entries);
  const current = new Set(named.map(([platform, id]) => keyFor(platform, id)));
  for (const { key } of await openFaults(context)) {
    if (key.startsWith(PREFIX) && !current.has(key))
      await clearFault(context, key);
  }
}
