import { dirname } from "node:path";
import password from "@inquirer/password";
import type { PlatformEntry } from "../../../adapters/chat/entry.ts";
import type {
  PlatformSetup,
  TokenGuide,
} from "../../../adapters/chat/setup.ts";
import { hasFailure } from "../../../src/config/check.ts";
import { loadTeam } from "../../../src/config/config.ts";
import { deskFiles, shownPath } from "../../../src/config/desk-files.ts";
import { readVariables } from "../../../src/config/variables.ts";
import { Refusal } from "../../../src/refusal.ts";
import { hasChatGroupsOn } from "../../../src/team/chat-groups.ts";
import { readSettings } from "../../settings.ts";
import type { Dialogue } from "./dialogue.ts";
import { saveVariables } from "./env-edit.ts";
import { type Flags, tidyToken } from "./platform-flags.ts";

function refuseToGoOn(): never {
  throw new Refusal("conflict", "Stopped. Run the same command to carry on.");
}

async function askToken(
  dialogue: Dialogue,
  { label, shape, hint }: TokenGuide,
): Promise<string> {
  for (;;) {
    const typed = await password(
      {
        message: `${label} (hidden):`,
        theme: { prefix: "  " },
        toggleMask: false,
      },
      { output: process.stderr },
    ).catch(refuseToGoOn);
    const token = tidyToken(typed);
    if (shape.test(token)) return token;
    dialogue.say(`   That is not it: this token ${hint}.`);
  }
}

/** Walks through making the app. With no terminal it can only say what to do, and gives undefined. */
async function collect(
  dialogue: Dialogue,
  { name, guide }: PlatformEntry,
  flags: Flags,
) {
  const missing = guide.tokens.filter(
    ({ variable }) => !flags[variable] && !process.env[variable]?.trim(),
  );
  if (missing.length === guide.tokens.length) {
    const settings = readSettings();
    const team = loadTeam(settings)?.team;
    const groups = team !== undefined && hasChatGroupsOn(team, name);
    const { step, facts } = await guide.createApp({
      groups,
      folder: dirname(settings.teamFile),
    });
    dialogue.step(step);
    dialogue.record(name, facts);
  }
  const tokens = Object.fromEntries(
    Object.entries(flags).filter(([key]) =>
      guide.tokens.some(({ variable }) => variable === key),
    ),
  );
  for (const token of missing) {
    dialogue.step(token.step);
    if (dialogue.isTerminal)
      tokens[token.variable] = await askToken(dialogue, token);
  }
  return missing.length === 0 || dialogue.isTerminal ? tokens : undefined;
}

/** Takes the tokens, tries them, and saves those that were typed or given by flag if they work. */
export async function takeTokens(
  dialogue: Dialogue,
  platform: PlatformEntry,
  flags: Flags,
): Promise<PlatformSetup | undefined> {
  const tokens = await collect(dialogue, platform, flags);
  if (!tokens) return undefined;
  const env = { ...process.env, ...tokens };
  const setup = await platform.loadSetup(
    readVariables(platform.variables, env),
  );
  const checks = await setup.checkApp();
  // The invite is the next step, so its absence is no news.
  dialogue.show(checks.filter(({ result }) => result !== "warning"));
  if (hasFailure(checks)) {
    throw new Refusal(
      "conflict",
      "No token was saved. Mend the above, then run this again.",
    );
  }
  if (Object.keys(tokens).length > 0) {
    const { envFile } = deskFiles(env);
    saveVariables(envFile, tokens);
    dialogue.wrote(
      envFile,
      `Saved ${Object.keys(tokens).join(" and ")} in ${shownPath(envFile)}, which only you can read.`,
    );
  }
  return setup;
}
