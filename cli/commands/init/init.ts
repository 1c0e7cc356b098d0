import { basename, resolve } from "node:path";
import { Option } from "commander";
import { waitIn } from "../../../adapters/agent/client/wait.ts";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import {
  CODING_AGENTS,
  CODING_POLICY,
} from "../../../adapters/agent/hooks/registry.ts";
import { PLATFORMS } from "../../../adapters/chat/platforms.ts";
import { hasFailure } from "../../../src/config/check.ts";
import { loadTeam, policyFileOf } from "../../../src/config/config.ts";
import { TEAM_FILE } from "../../../src/config/desk-files.ts";
import { starterCopyAt } from "../../../src/config/starters.ts";
import { Refusal } from "../../../src/refusal.ts";
import { DAY } from "../../../src/time/duration.ts";
import { loadEnvFiles, readSettings } from "../../settings.ts";
import { connectPlatform } from "./chat.ts";
import {
  ignoreSecrets,
  needsSeparateEnvFile,
  writeSeparateEnvFile,
} from "./env-file.ts";
import { type InitOptions, readChatFlags } from "./options.ts";
import { InitRun } from "./run.ts";
import {
  addToGroup,
  copyStarterPolicy,
  ensurePerson,
  readGroups,
  setInTeam,
} from "./team-file.ts";

const DEFAULT_POLICY = "default.yaml";

/** With a coding agent, `--wait` is the hook's. It is checked here too, before anything is written. */
async function pairingWait({ wait }: InitOptions, gatesAgent: boolean) {
  if (gatesAgent) (await import("../hook/install.ts")).hookWaitMs(wait);
  return readWait(gatesAgent || !wait ? "10m" : wait);
}

function readWait(text: string): number {
  const ms = waitIn(text);
  if (ms && ms <= DAY) return ms;
  throw new Refusal(
    "invalid",
    "--wait takes a time of up to a day, such as 90s or 10m.",
  );
}

/** Other commands refuse to run if one of a platform's tokens is missing, and this one is how that is fixed. */
function settingsWithoutChatTokens() {
  const env = { ...process.env };
  for (const { variable } of PLATFORMS.flatMap(({ guide }) => guide.tokens))
    delete env[variable];
  return readSettings(env);
}

/** The coding policy replaces only an unchanged default. A policy that someone wrote stays in force. */
function adoptCodingPolicy(run: InitRun): void {
  const { settings } = run;
  const { path, shown } = policyFileOf(
    settings,
    loadTeam(settings)?.policyPath,
  );
  if (basename(path) === CODING_POLICY) return;
  copyStarterPolicy(run, CODING_POLICY);
  const coding = `policies/${CODING_POLICY}`;
  if (starterCopyAt(path, shown)?.name === DEFAULT_POLICY)
    setInTeam(run, ["policy"], coding);
  else
    run.say(
      `Your own policy, ${shown}, stays in force. ${coding} has rules for coding to copy into it.`,
    );
}

async function gateAgent(run: InitRun, agent: CodingAgent): Promise<void> {
  const { installedLines, installHook } = await import("../hook/install.ts");
  run.heading(agent.title);
  adoptCodingPolicy(run);
  const { person, user, http, unattended, sandbox, wait } = run.options;
  const options = { for: person, user, http, unattended, sandbox, wait };
  const installed = await installHook(agent, options);
  for (const line of installedLines(agent, installed)) run.say(line);
  run.record(agent.name.replaceAll("-", "_"), installed);
}

function nextStepsWithoutChat(
  { settings }: InitRun,
  gatesAgent: boolean,
): string {
  if (gatesAgent) {
    return settings.isUsersOwn
      ? "`desk service install` keeps the desk running, so that cards and digests come while no agent works."
      : "Keep `desk start` running, or run `desk service install`: while the desk is down, no tool call runs.";
  }
  const suggest = (command: string, result: string) =>
    `  ${command.padEnd(24)} ${result}`;
  return [
    "Next:",
    suggest("desk start", "runs the service, with a page in your browser"),
    ...PLATFORMS.map(({ name, title }) =>
      suggest(`desk init --${name}`, `puts the cards in ${title}`),
    ),
    ...CODING_AGENTS.map(({ name, title }) =>
      suggest(`desk init --${name}`, `gates ${title} in this project`),
    ),
  ].join("\n");
}

export async function init(options: InitOptions): Promise<void> {
  const agents = CODING_AGENTS.filter(
    ({ name }) => new Option(`--${name}`).attributeName() in options,
  );
  const gatesAgent = agents.length > 0;
  const hasSeparateEnvFile = options.here && needsSeparateEnvFile(gatesAgent);
  if (options.here) process.env.DESK_CONFIG = resolve(TEAM_FILE);
  if (!hasSeparateEnvFile) loadEnvFiles();

  // Every flag is checked before anything is written. Any of a platform's flags selects it.
  const platforms = PLATFORMS.filter(
    (one) =>
      Object.keys(readChatFlags(one, options)).length > 0 || options[one.name],
  );
  const waitMs = await pairingWait(options, gatesAgent);
  const run = new InitRun(settingsWithoutChatTokens(), options);
  const groups = readGroups(run);
  if (agents[0]) {
    const { refuseAnotherDesk } = await import("../hook/token.ts");
    await refuseAnotherDesk(agents[0], run.settings);
  }

  const person = ensurePerson(run, gatesAgent ? CODING_POLICY : DEFAULT_POLICY);
  // The groups come before the chat id, so that the person's welcome can list what waits for them.
  for (const group of groups) addToGroup(run, person, group);
  if (hasSeparateEnvFile) writeSeparateEnvFile(run);
  ignoreSecrets(run);
  const ready: boolean[] = [];
  for (const platform of platforms)
    ready.push(await connectPlatform(run, platform, person, waitMs));
  for (const agent of agents) await gateAgent(run, agent);

  if (hasFailure(run.checks)) {
    run.say(
      "\nYour settings are saved. Fix the above, then check with `desk doctor`.",
    );
    process.exitCode = 1;
  } else if (platforms.length === 0) {
    run.say(`\n${nextStepsWithoutChat(run, gatesAgent)}`);
  } else if (ready.every(Boolean)) {
    run.say(
      "\nReady. Run `desk start` (restart it if it is running), then `desk demo` for a first card.",
    );
  }
  if (options.json) console.log(JSON.stringify(run.result()));
}
