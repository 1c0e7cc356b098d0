import { Refusal } from "../../../src/refusal.ts";
import { claudeCode } from "./claude-code/index.ts";
import type { CodingAgent } from "./coding-agent.ts";

export const CODING_AGENTS: CodingAgent[] = [claudeCode];

export const AGENT_NAMES = CODING_AGENTS.map(({ name }) => name);
export const AGENT_TITLES = CODING_AGENTS.map(({ title }) => title).join(", ");

export function agentNamed(name: string): CodingAgent {
  const agent = CODING_AGENTS.find((one) => one.name === name);
  if (agent) return agent;
  throw new Refusal(
    "invalid",
    `Usage: desk hook ${AGENT_NAMES.join("|")} [--install] [--wait TIME] [--unattended]`,
  );
}
