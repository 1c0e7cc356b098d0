import type { Workspace } from "../../../../src/calls/call.ts";
import type { HookEvent } from "../coding-agent.ts";
import { callStep, requiredText, splitMcpName } from "../events.ts";
import { routeOf } from "./prefix.ts";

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
  const project = process.env.CLAUDE_PROJECT_DIR || (cwd ?? "");
  const route = (runner: string) => routeOf(runner, event);
  // The desk reads commands as Bash, and so does the sandbox's runner.
  const shell =
    isShell && name !== "PowerShell" ? { project, route } : undefined;
  const tool = { connector, mcp, isShell, cwd, workspace, shell };
  return callStep(event, tool, key);
}
