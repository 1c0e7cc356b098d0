import type { Context } from "../../src/operations/context.ts";
import {
  clearFault,
  type Fault,
  openFaults,
} from "../../src/operations/findings/faults.ts";
import {
  type ChatIds,
  PLATFORM_TITLES,
  PLATFORMS,
  type PlatformName,
  type Team,
} from "../../src/team/team.ts";
import type { Copy } from "./copies.ts";

const PREFIX = "undelivered:";
export const NOBODY_TO_TELL: Fault = {
  key: `${PREFIX}nobody`,
  title: "A held call had no channel or person in chat to go to",
  detail:
    "Give the approvers a chat id in the team file, or name a default channel there. `desk init` can do it.",
};

const keyFor = (platform: PlatformName, id: string | undefined) =>
  `${PREFIX}${platform}:${id}`;

/** One fault for each channel or person, however many messages it has kept from them. */
export function faultKeyOf(
  team: Team,
  platform: PlatformName,
  { person, channel }: Copy,
): string {
  return keyFor(
    platform,
    person ? team.people.get(person)?.[platform] : channel,
  );
}

export function faultOf(
  team: Team,
  platform: PlatformName,
  copy: Copy,
  cause: string,
): Fault {
  const key = faultKeyOf(team, platform, copy);
  const { person, channel } = copy;
  if (person) {
    const title = `Direct messages to ${person} on ${PLATFORM_TITLES[platform]} cannot be delivered`;
    return { key, title, detail: cause, for: ["managers", person] };
  }
  const title = `Cards cannot be delivered to the ${PLATFORM_TITLES[platform]} channel ${channel}`;
  return {
    key,
    title,
    detail: `${cause} Until then they go to the approvers' DMs.`,
  };
}

/** A wrong id is mended by taking it out of the team file, after which no delivery will ever clear its fault. */
export async function clearFaultsOfFormerIds(context: Context): Promise<void> {
  const { channels, people } = context.config.team;
  const named: ChatIds[] = [...channels.values(), ...people.values()];
  const current = new Set(
    named.flatMap((ids) =>
      PLATFORMS.map((platform) => keyFor(platform, ids[platform])),
    ),
  );
  for (const { key } of await openFaults(context)) {
    if (key.startsWith(PREFIX) && !current.has(key))
      await clearFault(context, key);
  }
}
