import type { Workspace } from "../../../../src/calls/call.ts";
import type { HookEvent } from "../coding-agent.ts";
import { callStep, requiredText, splitMcpName } from "../events.ts";

export const connector = "claude";
const SHELLS = ["Bash", "PowerShell", "Monitor"];

/** The step for a PreToolUse event. The hook, the Agent SDK adapter and transcripts all name calls this way. */
export function toolStep(
  event: HookEvent,
  workspace?: Workspace,
  key?: string,
) {
  const name = requiredText(event, "tool_name");
  const isShell = SHELLS.includes(name);
  const cwd = isShell ? requiredText(event, "cwd") : undefined;
  const mcp = splitMcpName(name);
  return callStep(event, { connector, mcp, isShell, cwd, workspace }, key);
}
