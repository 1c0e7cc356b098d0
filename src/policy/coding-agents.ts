import type { Call } from "../calls/call.ts";
import { toolData } from "../effects/tools/data.ts";

/**
 * A hook may have any agent's token, as in the Agent SDK, so under another name it is known by the
 * form of its calls. Copying that form gains a caller nothing that claiming `risk: read` does not.
 */
export function isFromCodingAgent(call: Call): boolean {
  const { agent, connector, workspace, hook } = call;
  const { codingAgents, builtIn } = toolData();
  if (codingAgents.has(agent.toLowerCase())) return true;
  if (builtIn.has(connector.toLowerCase())) return true;
  // Only a call that a person tries on a policy has no agent.
  return workspace !== undefined && (hook === true || agent === "");
}
