import type { PlatformSetup } from "../../../adapters/chat/setup.ts";
import {
  type Check,
  hasFailure,
  passed,
  warned,
} from "../../../src/config/check.ts";
import type { Settings } from "../../../src/config/settings.ts";
import type { ChatIds, PlatformName, Team } from "../../../src/team/team.ts";
import { PLATFORM_TITLES } from "../../../src/team/team.ts";

/** Undefined when the platform has no tokens. Its library is loaded only when it has. */
export async function setupOf(
  platform: PlatformName,
  { slack, discord }: Settings,
): Promise<PlatformSetup | undefined> {
  if (platform === "slack") {
    return (
      slack &&
      (await import("../../../adapters/slack/setup/index.ts")).slackSetup(slack)
    );
  }
  return (
    discord &&
    (await import("../../../adapters/discord/setup/index.ts")).discordSetup(
      discord,
    )
  );
}

function idsOn(
  platform: PlatformName,
  named: ReadonlyMap<string, ChatIds> = new Map(),
) {
  return [...named].flatMap(([name, { [platform]: id }]) =>
    id ? [{ name, id }] : [],
  );
}

/** With no team, because its file is at fault, only the app is checked. */
export async function checkPlatform(
  platform: PlatformName,
  settings: Settings,
  team?: Team,
): Promise<Check[]> {
  const title = PLATFORM_TITLES[platform];
  const people = idsOn(platform, team?.people);
  const channels = idsOn(platform, team?.channels);
  const setup = await setupOf(platform, settings);
  if (!setup) {
    if (people.length + channels.length === 0)
      return [passed(title, "not in use")];
    return [
      warned(
        title,
        "the team file has ids for it, but no token is set",
        `Run desk init --${platform}`,
      ),
    ];
  }
  const checks = await setup.checkApp();
  // A bad token fails every later check too, with a fix that is not the cause's.
  if (!team || hasFailure(checks.slice(0, 1))) return checks;
  for (const { name, id } of channels)
    checks.push(await setup.checkChannel(name, id));
  for (const { name, id } of people)
    checks.push(await setup.checkPerson(name, id));
  if (people.length === 0) {
    checks.push(
      warned(
        `${title} people`,
        "nobody is paired, so nobody can decide there",
        `Run desk init --${platform} --pair`,
      ),
    );
  }
  return checks;
}
