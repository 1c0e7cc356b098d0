import { basename } from "node:path";
import { Option } from "commander";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import {
  CODING_AGENTS,
  CODING_POLICY,
} from "../../../adapters/agent/hooks/registry.ts";
import { loadTeam, policyPlace } from "../../../src/config/config.ts";
import { starterCopyAt } from "../../../src/config/starters.ts";
import type { Run } from "./connect.ts";
import { copyStarterPolicy } from "./starter-files.ts";
import { setInTeam } from "./team-edit.ts";

export function chosenAgents(options: object): CodingAgent[] {
  return CODING_AGENTS.filter(
    ({ initFlag }) => new Option(initFlag).attributeName() in options,
  );
}

/** Takes the place of the untouched default only. A policy that someone wrote stays in force. */
function offerCodingPolicy({ dialogue, settings }: Run, policy: string): void {
  const { path, shown } = policyPlace(settings, loadTeam(settings)?.policyPath);
  if (basename(path) === policy) return;
  for (const file of copyStarterPolicy(settings.teamFile, policy))
    dialogue.wrote(file);
  const coding = `policies/${policy}`;
  if (starterCopyAt(path, shown)?.name === "default.yaml") {
    setInTeam(dialogue, settings, ["policy"], coding);
  } else {
    dialogue.say(
      `Your own policy, ${shown}, stays in force. ${coding} has rules for coding to copy into it.`,
    );
  }
}

export async function gateAgent(run: Run, agent: CodingAgent): Promise<void> {
  const { dialogue, options } = run;
  const { installedLines, installHook } = await import("../hook/install.ts");
  dialogue.begin(agent.title);
  offerCodingPolicy(run, CODING_POLICY);
  const { person, user, http, unattended } = options;
  const installed = await installHook(agent, {
    for: person,
    user,
    http,
    unattended,
  });
  for (const line of installedLines(agent, installed)) dialogue.say(line);
  dialogue.record(agent.name.replaceAll("-", "_"), installed);
}
