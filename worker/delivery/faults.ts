// The desk items for messages that cannot be delivered.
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

/** There is one fault for each channel or person, however many messages fail to reach them. */
export function undeliveredKey(team: Team, { name }: Platform, copy: Copy) {
  const { person, channel } = copy;
  return keyFor(
    name,
    person ? team.people.get(person)?.chatIds[name] : channel,
  );
}

export function undeliveredFault(
  team: Team,
  platform: Platform,
  copy: Copy,
  { message: cause }: Error,
): Fault {
  const key = undeliveredKey(team, platform, copy);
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

/** Once a wrong id has been removed from the team file, no successful delivery would ever clear its fault. */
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
