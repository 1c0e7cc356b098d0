import { resolve } from "node:path";
import { waitIn } from "../../../adapters/agent/client/wait.ts";
import {
  CODING_AGENTS,
  CODING_POLICY,
} from "../../../adapters/agent/hooks/registry.ts";
import { PLATFORMS } from "../../../adapters/chat/platforms.ts";
import { hasFailure } from "../../../src/config/check.ts";
import { deskFiles, TEAM_FILE } from "../../../src/config/desk-files.ts";
import { Refusal } from "../../../src/refusal.ts";
import { DAY } from "../../../src/time/duration.ts";
import { loadEnvFiles, readSettings } from "../../settings.ts";
import { chosenAgents, gateAgent } from "./coding-agent.ts";
import { connectPlatform } from "./connect.ts";
import { Dialogue } from "./dialogue.ts";
import {
  ignoreSecrets,
  needsSeparateEnvFile,
  writeSeparateEnvFile,
} from "./in-project.ts";
import type { InitOptions } from "./options.ts";
import { readFlags } from "./platform-flags.ts";
import { ensurePerson } from "./team-edit.ts";

const AGENT_STEPS = CODING_AGENTS.map(
  ({ initFlag, title }) =>
    `  desk init ${initFlag.padEnd(14)} gates ${title} in this project`,
);

const flags = PLATFORMS.map(({ name }) => `--${name}`);
const NEXT_WITHOUT_CHAT = `
Next:
  desk start               runs the service, with a page in your browser
  desk init ${flags[0]?.padEnd(14)} puts the cards in ${PLATFORMS[0]?.title} (or ${flags.slice(1).join(", ")})
${AGENT_STEPS.join("\n")}`;

const NEXT_WITH_HOOK = `
Keep \`desk start\` running, or run \`desk service install\`: while the desk is down, no tool call runs.`;

const NEXT_WITH_OWN_DESK = `
\`desk service install\` keeps the desk running, so that cards and digests come while no agent works.`;

const NEXT_WITH_CHAT = `
Ready. Run \`desk start\` (restart it if it is running), then \`desk demo\` for a first card.`;

function readWait(text: string): number {
  const ms = waitIn(text);
  if (ms && ms <= DAY) return ms;
  throw new Refusal(
    "invalid",
    "--wait takes a time of up to a day, such as 90s or 10m.",
  );
}

export async function init(options: InitOptions): Promise<void> {
  const agents = chosenAgents(options);
  const isApart = options.here && needsSeparateEnvFile(agents.length > 0);
  if (options.here) process.env.DESK_CONFIG = resolve(TEAM_FILE);
  if (!isApart) loadEnvFiles();
  // Any of a platform's flags chooses it. They are all checked before anything is written.
  const platforms = PLATFORMS.filter(
    (one) =>
      Object.keys(readFlags(one, options)).length > 0 || options[one.name],
  );
  const waitMs = readWait(options.wait);
  // A missing one of a platform's tokens stops other commands, and this one is how that is mended.
  const tokens = PLATFORMS.flatMap(({ guide }) => guide.tokens);
  const unset = Object.fromEntries(
    tokens.map(({ variable }) => [variable, ""]),
  );
  const settings = readSettings({ ...process.env, ...unset });
  if (agents[0]) {
    const { refuseAnotherDesk } = await import("../hook/token.ts");
    await refuseAnotherDesk(agents[0], settings);
  }
  const dialogue = new Dialogue(options.json);
  const person = ensurePerson(
    dialogue,
    settings,
    options,
    agents[0] && CODING_POLICY,
  );
  if (isApart) writeSeparateEnvFile(dialogue);
  ignoreSecrets(dialogue, deskFiles(process.env));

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
  } else if (platforms.length === 0 && agents[0] && settings.isUsersOwn)
    dialogue.say(NEXT_WITH_OWN_DESK);
  else if (platforms.length === 0)
    dialogue.say(agents[0] ? NEXT_WITH_HOOK : NEXT_WITHOUT_CHAT);
  else if (ready.every(Boolean)) dialogue.say(NEXT_WITH_CHAT);
  dialogue.end();
}
