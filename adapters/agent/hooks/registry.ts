import { Refusal } from "../../../src/refusal.ts";
import { claudeCode } from "./claude-code/index.ts";
import { codex } from "./codex/index.ts";
import type { CodingAgent } from "./coding-agent.ts";
import { gemini } from "./gemini/index.ts";
import { opencode } from "./opencode/index.ts";

export const CODING_AGENTS: CodingAgent[] = [
  claudeCode,
  codex,
  gemini,
  opencode,
];

/** The shipped policy that `desk init` sets up for any of them. */
export const CODING_POLICY = "claude-code.yaml";

export const AGENT_NAMES = CODING_AGENTS.map(({ name }) => name);
/** The agents that can post their events to the desk over HTTP. */
export const HTTP_AGENT_NAMES = [claudeCode.name];
export const AGENT_TITLES = CODING_AGENTS.map(({ title }) => title).join(", ");

export function agentNamed(name: string): CodingAgent {
  const agent = CODING_AGENTS.find((one) => one.name === name);
  if (agent) return agent;
  throw new Refusal(
    "invalid",
    `Usage: desk hook ${AGENT_NAMES.join("|")} [--install] [--wait TIME] [--unattended]`,
  );
}
