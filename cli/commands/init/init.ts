import { waitIn } from "../../../adapters/agent/client/wait.ts";
import { CODING_AGENTS } from "../../../adapters/agent/hooks/registry.ts";
import { hasFailure } from "../../../src/config/check.ts";
import { readSettings } from "../../../src/config/settings.ts";
import { Refusal } from "../../../src/refusal.ts";
import { PLATFORMS, type PlatformName } from "../../../src/team/team.ts";
import { DAY } from "../../../src/time/duration.ts";
import { chosenAgents, gateAgent } from "./coding-agent.ts";
import { connectPlatform, idsInFlags } from "./connect.ts";
import { Dialogue } from "./dialogue.ts";
import type { InitOptions } from "./options.ts";
import { ignoreSecrets } from "./starter-files.ts";
import { ensurePerson } from "./team-edit.ts";
import { tokensInFlags } from "./tokens.ts";

const AGENT_STEPS = CODING_AGENTS.map(
  ({ initFlag, title }) =>
    `  desk init ${initFlag.padEnd(14)} gates ${title} in this project`,
);

const NEXT_WITHOUT_CHAT = `
Next:
  desk start               runs the service, with a page in your browser
  desk init --slack        puts the cards in Slack (or --discord)
${AGENT_STEPS.join("\n")}`;

const NEXT_WITH_HOOK = `
Keep \`desk start\` running: while the desk is down, no tool call runs.`;

const NEXT_WITH_CHAT = `
Ready. Run \`desk start\` (restart it if it is running), then \`desk demo\` for a first card.`;

/** Any of a platform's flags chooses it. They are all checked before anything is written. */
function chosenPlatforms(options: InitOptions): PlatformName[] {
  if (options.discordAppId && !/^\d+$/.test(options.discordAppId)) {
    throw new Refusal(
      "invalid",
      "--discord-app-id takes the application's id, which is all digits.",
    );
  }
  return PLATFORMS.filter((platform) => {
    idsInFlags(platform, options);
    tokensInFlags(platform, options);
    return Object.keys(options).some((name) => name.startsWith(platform));
  });
}

function readWait(text: string): number {
  const ms = waitIn(text);
  if (ms && ms <= DAY) return ms;
  throw new Refusal(
    "invalid",
    "--wait takes a time of up to a day, such as 90s or 10m.",
  );
}

export async function init(options: InitOptions): Promise<void> {
  const platforms = chosenPlatforms(options);
  const agents = chosenAgents(options);
  const waitMs = readWait(options.wait);
  // Half of Slack's pair of tokens stops other commands, and this one is how that is mended.
  const settings = readSettings({
    ...process.env,
    SLACK_BOT_TOKEN: "",
    SLACK_APP_TOKEN: "",
  });
  if (agents[0]) {
    const { refuseAnotherDesk } = await import("../hook/token.ts");
    await refuseAnotherDesk(agents[0], settings);
  }
  const dialogue = new Dialogue(options.json);
  const person = ensurePerson(dialogue, settings, options, agents[0]?.policy);
  const ignored = ignoreSecrets();
  if (ignored.length > 0)
    dialogue.wrote(
      ".gitignore",
      `Added ${ignored.join(" and ")} to .gitignore`,
    );

  const run = { dialogue, settings, options, person, waitMs };
  const ready: boolean[] = [];
  for (const platform of platforms)
    ready.push(await connectPlatform(run, platform));

  for (const agent of agents) await gateAgent(run, agent);

  if (hasFailure(dialogue.checks)) {
    dialogue.say(
      "\nYour settings are saved. Mend the above, then check with `desk doctor`.",
    );
    process.exitCode = 1;
  } else if (platforms.length === 0)
    dialogue.say(agents[0] ? NEXT_WITH_HOOK : NEXT_WITHOUT_CHAT);
  else if (ready.every(Boolean)) dialogue.say(NEXT_WITH_CHAT);
  dialogue.end();
}
