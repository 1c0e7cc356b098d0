import password from "@inquirer/password";
import type { PlatformSetup } from "../../../adapters/chat/setup.ts";
import { hasFailure } from "../../../src/config/check.ts";
import { readSettings } from "../../../src/config/settings.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { PlatformName } from "../../../src/team/team.ts";
import { setupOf } from "../doctor/platforms.ts";
import type { Dialogue } from "./dialogue.ts";
import { ENV_FILE, saveVariables } from "./env-edit.ts";
import { GUIDES, type TokenGuide } from "./guides.ts";
import type { InitOptions } from "./options.ts";

type Variables = Record<string, string>;

const tidy = (pasted: string) =>
  pasted
    .trim()
    .replace(/^["']|["']$/g, "")
    .replace(/^Bot\s+/i, "");

/** Never echoes the value, which may be a token given to the wrong flag. */
export function tokensInFlags(
  platform: PlatformName,
  options: InitOptions,
): Variables {
  const given = GUIDES[platform].tokens.flatMap(
    ({ option, variable, flag, shape, hint }) => {
      if (options[option] === undefined) return [];
      const token = tidy(options[option]);
      if (shape.test(token)) return [[variable, token]];
      throw new Refusal("invalid", `${flag} takes a token that ${hint}.`);
    },
  );
  return Object.fromEntries(given);
}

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
    const token = tidy(typed);
    if (shape.test(token)) return token;
    dialogue.say(`   That is not it: this token ${hint}.`);
  }
}

/** Walks through making the app. With no terminal it can only say what to do, and gives undefined. */
async function collect(
  dialogue: Dialogue,
  platform: PlatformName,
  given: Variables,
) {
  const guide = GUIDES[platform];
  const missing = guide.tokens.filter(
    ({ variable }) => !given[variable] && !process.env[variable]?.trim(),
  );
  if (missing.length === guide.tokens.length) {
    const { step, facts } = await guide.createApp();
    dialogue.step(step);
    dialogue.record(platform, facts);
  }
  const tokens = { ...given };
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
  platform: PlatformName,
  options: InitOptions,
): Promise<PlatformSetup | undefined> {
  const tokens = await collect(
    dialogue,
    platform,
    tokensInFlags(platform, options),
  );
  if (!tokens) return undefined;
  const others =
    platform === "slack" ? {} : { SLACK_BOT_TOKEN: "", SLACK_APP_TOKEN: "" };
  const setup = await setupOf(
    platform,
    readSettings({ ...process.env, ...others, ...tokens }),
  );
  const checks = (await setup?.checkApp()) ?? [];
  // The invite is the next step, so its absence is no news.
  dialogue.show(checks.filter(({ result }) => result !== "warning"));
  if (hasFailure(checks)) {
    throw new Refusal(
      "conflict",
      "No token was saved. Mend the above, then run this again.",
    );
  }
  if (Object.keys(tokens).length > 0) {
    saveVariables(tokens);
    dialogue.wrote(
      ENV_FILE,
      `Saved ${Object.keys(tokens).join(" and ")} in .env, which only you can read.`,
    );
  }
  return setup;
}
