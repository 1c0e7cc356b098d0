import type { Call } from "../calls/call.ts";
import { toolData } from "./effects/tools/data.ts";

/** The names that `desk hook --install` gives to its tokens. */
export const CODING_AGENT_NAMES = [
  "claude-code",
  "codex",
  "gemini",
  "opencode",
];

/**
 * A hook may have any agent's token, as in the Agent SDK, so under another name it is known by the
 * form of its calls. Copying that form gains a caller nothing that claiming `risk: read` does not.
 */
export function isFromCodingAgent(call: Call): boolean {
  const { agent, connector, workspace, hook } = call;
  if (CODING_AGENT_NAMES.includes(agent.toLowerCase())) return true;
  const isBuiltIn = toolData().builtIn.has(connector.toLowerCase());
  // Only a call that a person tries on a policy has no agent.
  if (agent === "") return isBuiltIn || workspace !== undefined;
  return workspace !== undefined && (isBuiltIn || hook === true);
}
