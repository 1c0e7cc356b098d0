// Connects a chat platform: its tokens, the bot's invitation, and the person's id.
import { dirname } from "node:path";
import password from "@inquirer/password";
import type { ChatAdapter } from "../../../adapters/chat/adapter.ts";
import { type Pairing, pairAccount } from "../../../adapters/chat/pairing.ts";
import {
  checkId,
  type PlatformSetup,
  type TokenGuide,
} from "../../../adapters/chat/setup.ts";
import { hasFailure } from "../../../src/config/check.ts";
import { readVariables } from "../../../src/config/variables.ts";
import { Refusal } from "../../../src/refusal.ts";
import { hasChatGroupsOn } from "../../../src/team/chat-groups.ts";
import { formatDuration } from "../../../src/time/duration.ts";
import { isInteractive } from "../../terminal/print.ts";
import { saveTokens } from "./env-file.ts";
import {
  type ChatFlags,
  flagOf,
  readChatFlags,
  unwrapPasted,
} from "./options.ts";
import type { InitRun } from "./run.ts";
import { currentTeam, setInTeam } from "./team-file.ts";

async function askForToken(
  run: InitRun,
  { label, shape, hint }: TokenGuide,
): Promise<string> {
  const prompt = {
    message: `${label} (hidden):`,
    theme: { prefix: "  " },
    toggleMask: false,
  };
  for (;;) {
    const typed = await password(prompt, { output: process.stderr }).catch(
      () => {
        throw new Refusal(
          "conflict",
          "Stopped. Run the same command to carry on.",
        );
      },
    );
    const token = unwrapPasted(typed);
    if (shape.test(token)) return token;
    run.say(`   That is not it: this token ${hint}.`);
  }
}

/** The tokens that were given by flag or typed. Undefined if one is missing and there is no terminal to ask at. */
async function collectTokens(
  run: InitRun,
  { name, guide }: ChatAdapter,
  flags: ChatFlags,
) {
  const missing = guide.tokens.filter(
    ({ variable }) => !flags[variable] && !process.env[variable]?.trim(),
  );
  if (missing.length === guide.tokens.length) {
    const hasGroups = hasChatGroupsOn(currentTeam(run), name);
    const { step, facts } = guide.createApp(
      dirname(run.settings.teamFile),
      hasGroups,
    );
    run.step(step);
    run.record(name, facts);
  }
  const tokens: Record<string, string> = {};
  for (const token of guide.tokens) {
    const given = flags[token.variable];
    if (given) tokens[token.variable] = given;
    if (!missing.includes(token)) continue;
    run.step(token.step);
    if (isInteractive()) tokens[token.variable] = await askForToken(run, token);
  }
  return missing.length === 0 || isInteractive() ? tokens : undefined;
}

/** Tries the tokens, and saves them only if they work. */
async function tryTokens(
  run: InitRun,
  adapter: ChatAdapter,
  tokens: Record<string, string>,
): Promise<PlatformSetup> {
  const env = { ...process.env, ...tokens };
  const setup = await adapter.loadSetup(readVariables(adapter.variables, env));
  const checks = await setup.checkApp();
  // The only warning is that the bot has not been invited yet, which is the next step.
  run.showChecks(...checks.filter(({ result }) => result !== "warning"));
  if (hasFailure(checks))
    throw new Refusal(
      "conflict",
      "No token was saved. Fix the above, then run this again.",
    );
  saveTokens(run, tokens);
  return setup;
}

async function pair(
  run: InitRun,
  platform: string,
  setup: PlatformSetup,
  waitMs: number,
): Promise<Pairing> {
  function onListening(instructions: string) {
    run.step(instructions);
    run.say(`   Waiting up to ${formatDuration(waitMs)}…`);
  }
  const pairing = await pairAccount(
    setup.title,
    setup.listenForPairing,
    onListening,
    waitMs,
  );
  if (pairing) return pairing;
  throw new Refusal(
    "conflict",
    `Nobody typed the code. Run \`desk init --${platform} --pair\` for a new one.`,
  );
}

/** Does each step that is not done yet. True if the platform is then known to be ready. */
export async function connectPlatform(
  run: InitRun,
  adapter: ChatAdapter,
  person: string,
  waitMs: number,
): Promise<boolean> {
  const { options } = run;
  const { name, title, guide } = adapter;

  function saveIds({ user, channel }: Partial<Pairing>) {
    if (user) setInTeam(run, ["people", person, name], user);
    if (channel) setInTeam(run, ["channels", "default", name], channel);
  }
  function savedIds(): Partial<Pairing> {
    const { people, channels } = currentTeam(run);
    return {
      user: people.get(person)?.chatIds[name],
      channel: channels.get("default")?.[name],
    };
  }

  const flags = readChatFlags(adapter, options);
  const variables = guide.tokens.map(({ variable }) => variable);
  const wantsSetup =
    options[name] ||
    options.pair ||
    variables.some((variable) => flags[variable]);
  // Ids alone only edit the team file, which may be on a machine that has no tokens.
  if ((flags.user || flags.channel) && !wantsSetup) {
    saveIds(flags);
    return false;
  }

  run.heading(title);
  const tokens = await collectTokens(run, adapter, flags);
  const setup = tokens && (await tryTokens(run, adapter, tokens));
  saveIds(flags);
  if (guide.invite) {
    const { step, facts } = await guide.invite(
      (await setup?.appId?.()) ?? flags["app-id"],
    );
    run.step(step);
    run.record(name, facts);
  }
  if (!setup) {
    const tokenFlags = variables
      .map((variable) => `${flagOf(variable)} TOKEN`)
      .join(" ");
    run.step(
      `Run this again at a terminal, or: desk init --${name} ${tokenFlags} --pair`,
    );
    return false;
  }

  const before = savedIds();
  if (options.pair ?? (isInteractive() && !before.user)) {
    const paired = await pair(run, name, setup, waitMs);
    // A second person who pairs in another channel must not move everyone's cards there.
    saveIds({ user: paired.user, channel: before.channel ?? paired.channel });
  }
  const { user, channel } = savedIds();
  run.record(name, { user, channel });
  if (channel)
    run.showChecks(await checkId(setup, "channel", "default", channel));
  else if (user) run.say("With no channel, cards go to each approver's DMs.");
  if (user) run.showChecks(await checkId(setup, "person", person, user));
  else
    run.step(
      `Pair your account: desk init --${name} --pair, or give --${name}-user ID.`,
    );
  return user !== undefined;
}
