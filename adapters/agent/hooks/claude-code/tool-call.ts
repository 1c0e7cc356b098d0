import { type Edit, withEdits } from "../../../../src/calls/edit.ts";
import { isObject } from "../../../../src/input/json.ts";
import { Refusal } from "../../../../src/refusal.ts";
import type { CallRequest } from "../../client/ask.ts";
import type { HookEvent } from "../coding-agent.ts";

export const BUILT_IN = "claude";
const SHELLS = ["Bash", "PowerShell", "Monitor"];

export function textIn(event: HookEvent, field: string): string | undefined {
  const value = event[field];
  return typeof value === "string" && value !== "" ? value : undefined;
}

function namesOf(tool: string): { connector: string; action: string } {
  const [, server, action] = /^mcp__(.+?)__(.+)$/s.exec(tool) ?? [];
  if (!server || !action) return { connector: BUILT_IN, action: tool };
  // A server by that name must not come under the rules for built-in tools.
  const isNamesake = server.toLowerCase() === BUILT_IN;
  const connector = isNamesake ? `mcp__${server}` : server.replaceAll(".", "_");
  return { connector, action };
}

function lacking(field: string): Refusal {
  return new Refusal("invalid", `The hook's input has no ${field}.`);
}

/** The call that a PreToolUse event stands for. */
export function callOf(event: HookEvent): CallRequest {
  const tool = textIn(event, "tool_name");
  const input = event.tool_input;
  if (!tool) throw lacking("tool_name");
  if (!isObject(input)) throw lacking("tool_input object");
  const session = textIn(event, "session_id");
  const call = { ...namesOf(tool), session, again: true };
  if (!SHELLS.includes(tool)) return { ...call, args: input };

  const cwd = textIn(event, "cwd");
  if (!cwd) throw lacking("cwd");
  // The model words these two afresh each time, and a repeat must find the same hold.
  const { description: _description, timeout: _timeout, ...args } = input;
  const approval_context = textIn(input, "description");
  return { ...call, args: { ...args, cwd }, approval_context };
}

export function editedInput(event: HookEvent, edits: Edit[]): object {
  const isShell = SHELLS.includes(textIn(event, "tool_name") ?? "");
  if (isShell && edits.some(({ path }) => path === "cwd"))
    throw new Refusal("invalid", "A hook cannot change a command's folder.");
  return withEdits(event.tool_input as object, edits);
}
