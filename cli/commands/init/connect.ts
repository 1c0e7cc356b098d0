import type { Pairing } from "../../../adapters/chat/pairing.ts";
import type { PlatformSetup } from "../../../adapters/chat/setup.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { PlatformName } from "../../../src/team/team.ts";
import type { Dialogue } from "./dialogue.ts";
import { GUIDES } from "./guides.ts";
import type { InitOptions } from "./options.ts";
import { pairInChat } from "./pairing.ts";
import { currentTeam, setInTeam } from "./team-edit.ts";
import { takeTokens } from "./tokens.ts";

export interface Run {
  dialogue: Dialogue;
  settings: Settings;
  options: InitOptions;
  person: string;
  waitMs: number;
}

export function idsInFlags(
  platform: PlatformName,
  options: InitOptions,
): Partial<Pairing> {
  const read = (kind: "user" | "channel", given?: string) => {
    // Not put in upper case, in which the name `general` would pass for an id.
    const id = given?.trim();
    const { shape, example } = GUIDES[platform].ids[kind];
    if (id === undefined || shape.test(id)) return id;
    throw new Refusal(
      "invalid",
      `--${platform}-${kind} takes an id such as ${example}, not a name. Or use --pair, which finds it.`,
    );
  };
  return {
    user: read("user", options[`${platform}User`]),
    channel: read("channel", options[`${platform}Channel`]),
  };
}

function saveIds(
  { dialogue, settings, person }: Run,
  platform: PlatformName,
  ids: Partial<Pairing>,
) {
  if (ids.user)
    setInTeam(dialogue, settings, ["people", person, platform], ids.user);
  if (ids.channel)
    setInTeam(
      dialogue,
      settings,
      ["channels", "default", platform],
      ids.channel,
    );
}

function savedIds(
  { settings, person }: Run,
  platform: PlatformName,
): Partial<Pairing> {
  const { people, channels } = currentTeam(settings);
  return {
    user: people.get(person)?.[platform],
    channel: channels.get("default")?.[platform],
  };
}

async function offerInvite({ dialogue, options }: Run, setup?: PlatformSetup) {
  const { inviteLink, PERMISSION_NAMES } = await import(
    "../../../adapters/discord/setup/invite.ts"
  );
  const { discordAppId } = options;
  const link =
    (await setup?.inviteLink?.()) ?? (discordAppId && inviteLink(discordAppId));
  const invite = link || inviteLink("APPLICATION_ID");
  const where = link
    ? ""
    : " Its APPLICATION_ID is on the General Information page.";
  dialogue.step(
    `Add the bot to your server, with ${PERMISSION_NAMES}.${where}\n\n${invite}\n`,
  );
  if (link) dialogue.record("discord", { invite_url: link });
}

/** Takes a platform from nothing to ready, skipping what is done. True if it is known to be ready. */
export async function connectPlatform(
  run: Run,
  platform: PlatformName,
): Promise<boolean> {
  const { dialogue, options, person } = run;
  const { title, tokens } = GUIDES[platform];
  const given = idsInFlags(platform, options);
  const hasTokenFlag = tokens.some(({ option }) => options[option]);
  // Ids alone only edit the team file, which may be far from where the tokens are kept.
  if (
    (given.user || given.channel) &&
    !(options[platform] || options.pair || hasTokenFlag)
  ) {
    saveIds(run, platform, given);
    return false;
  }
  dialogue.begin(title);
  const setup = await takeTokens(dialogue, platform, options);
  saveIds(run, platform, given);
  if (platform === "discord") await offerInvite(run, setup);
  if (!setup) {
    const flags = tokens.map(({ flag }) => `${flag} TOKEN`).join(" ");
    dialogue.step(
      `Run this again at a terminal, or: desk init --${platform} ${flags} --pair`,
    );
    return false;
  }

  const before = savedIds(run, platform);
  if (options.pair ?? (dialogue.isTerminal && !before.user)) {
    const { user, channel } = await pairInChat(
      dialogue,
      platform,
      setup,
      run.waitMs,
    );
    // A second person pairing somewhere else must not move everyone's cards.
    saveIds(run, platform, { user, channel: before.channel ?? channel });
  }
  const { user, channel } = savedIds(run, platform);
  dialogue.record(platform, { user, channel });
  if (channel) dialogue.show([await setup.checkChannel("default", channel)]);
  else if (user)
    dialogue.say("With no channel, cards go to each approver's DMs.");
  if (user) dialogue.show([await setup.checkPerson(person, user)]);
  else
    dialogue.step(
      `Pair your account: desk init --${platform} --pair, or give --${platform}-user ID.`,
    );
  return user !== undefined;
}
