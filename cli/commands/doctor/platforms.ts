import type { ChatAdapter } from "../../../adapters/chat/adapter.ts";
import { checkId } from "../../../adapters/chat/setup.ts";
import {
  type Check,
  hasFailure,
  passed,
  warned,
} from "../../../src/config/check.ts";
import type { Settings } from "../../../src/config/settings.ts";
import type { ChatIds, Team } from "../../../src/team/team.ts";

/** `team` is absent if its file has an error, and then only the platform's app is checked. */
export async function checkPlatform(
  { name: platform, title, loadSetup }: ChatAdapter,
  { chat }: Settings,
  team?: Team,
): Promise<Check[]> {
  const withId = (name: string, { [platform]: id }: ChatIds) =>
    id ? [{ name, id }] : [];
  const people = [...(team?.people.values() ?? [])].flatMap((one) =>
    withId(one.name, one.chatIds),
  );
  const channels = [...(team?.channels ?? [])].flatMap((one) => withId(...one));
  const groups = [...(team?.chatGroups ?? [])].flatMap((one) => withId(...one));
  if (!chat[platform]) {
    if (people.length + channels.length + groups.length === 0)
      return [passed(title, "not in use")];
    const found = "the team file has ids for it, but no token is set";
    return [warned(title, found, `Run desk init --${platform}`)];
  }
  const setup = await loadSetup(chat[platform]);
  const checks = await setup.checkApp();
  // With a bad token every later check would fail too, and name the wrong fix.
  if (!team || hasFailure(checks.slice(0, 1))) return checks;
  for (const { name, id } of channels)
    checks.push(await checkId(setup, "channel", name, id));
  for (const { name, id } of people)
    checks.push(await checkId(setup, "person", name, id));
  for (const { name, id } of groups)
    checks.push(await checkId(setup, "group", name, id));
  if (groups.length > 0 && channels.length === 0) {
    const found = "a group has no DMs, and there is no channel for its cards";
    const fix = "Add a default under channels in the team file.";
    checks.push(warned(`${title} groups`, found, fix));
  }
  if (people.length + groups.length === 0) {
    const found = "nobody is paired, so nobody can decide there";
    const fix = `Run desk init --${platform} --pair`;
    checks.push(warned(`${title} people`, found, fix));
  }
  return checks;
}
