import type { PlatformEntry } from "../../../adapters/chat/entry.ts";
import type { Pairing } from "../../../adapters/chat/pairing.ts";
import type { Settings } from "../../../src/config/settings.ts";
import type { Dialogue } from "./dialogue.ts";
import type { InitOptions } from "./options.ts";
import { pairInChat } from "./pairing.ts";
import { flagOf, readFlags } from "./platform-flags.ts";
import { currentTeam, setInTeam } from "./team-edit.ts";
import { takeTokens } from "./tokens.ts";

export interface Run {
  dialogue: Dialogue;
  settings: Settings;
  options: InitOptions;
  person: string;
  waitMs: number;
}

function saveIds(
  { dialogue, settings, person }: Run,
  platform: string,
  { user, channel }: Partial<Pairing>,
) {
  if (user) setInTeam(dialogue, settings, ["people", person, platform], user);
  if (channel)
    setInTeam(dialogue, settings, ["channels", "default", platform], channel);
}

function savedIds(
  { settings, person }: Run,
  platform: string,
): Partial<Pairing> {
  const { people, channels } = currentTeam(settings);
  return {
    user: people.get(person)?.chatIds[platform],
    channel: channels.get("default")?.[platform],
  };
}

/** Takes a platform from nothing to ready, skipping what is done. True if it is known to be ready. */
export async function connectPlatform(
  run: Run,
  entry: PlatformEntry,
): Promise<boolean> {
  const { dialogue, options, person } = run;
  const { name: platform, title, guide } = entry;
  const given = readFlags(entry, options);
  const variables = guide.tokens.map(({ variable }) => variable);
  const hasTokenFlag = variables.some((name) => given[name]);
  // Ids alone only edit the team file, which may be far from where the tokens are kept.
  if (
    (given.user || given.channel) &&
    !(options[platform] || options.pair || hasTokenFlag)
  ) {
    saveIds(run, platform, given);
    return false;
  }
  dialogue.begin(title);
  const setup = await takeTokens(dialogue, entry, given);
  saveIds(run, platform, given);
  if (guide.install) {
    const { step, facts } = await guide.install(given, setup);
    dialogue.step(step);
    dialogue.record(platform, facts);
  }
  if (!setup) {
    const flags = variables.map((name) => `${flagOf(name)} TOKEN`).join(" ");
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
