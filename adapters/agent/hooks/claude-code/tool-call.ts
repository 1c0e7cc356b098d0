import type { CallRequest } from "../../client/ask.ts";
import type { Outcome } from "../../client/holds.ts";
import type { HookEvent } from "../coding-agent.ts";
import {
  failureOf,
  inputOf,
  mcpNames,
  mcpPartsOf,
  neededText,
  shellArgs,
  textIn,
} from "../events.ts";

export const BUILT_IN = "claude";
const SHELLS = ["Bash", "PowerShell", "Monitor"];

export function isShell(event: HookEvent): boolean {
  return SHELLS.includes(neededText(event, "tool_name"));
}

/** The call that a PreToolUse event stands for. */
export function callOf(event: HookEvent): CallRequest {
  const tool = neededText(event, "tool_name");
  const input = inputOf(event);
  const mcp = mcpPartsOf(tool);
  return {
    ...(mcp
      ? mcpNames(...mcp, BUILT_IN)
      : { connector: BUILT_IN, action: tool }),
    session: textIn(event, "session_id"),
    again: true,
    ...(isShell(event)
      ? shellArgs(input, neededText(event, "cwd"))
      : { args: input }),
  };
}

/** What PostToolUse or PostToolUseFailure says of a call. An interrupted one may have taken effect. */
export function outcomeOf(event: HookEvent): Outcome | undefined {
  if (event.hook_event_name === "PostToolUse") return { ok: true };
  return event.is_interrupt ? undefined : failureOf(textIn(event, "error"));
}
