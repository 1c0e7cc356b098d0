// Reads the parts that all agents' hook events have in common.
import type { Workspace } from "../../../src/calls/call.ts";
import { type Edit, withEdits } from "../../../src/calls/edit.ts";
import { isObject } from "../../../src/input/json.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { CallRequest } from "../client/ask.ts";
import type { HookEvent, SessionStep, ShellCommand } from "./coding-agent.ts";
import { withoutRunner } from "./routes.ts";

export function textIn(event: HookEvent, field: string): string | undefined {
  const value = event[field];
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function missing(field: string): never {
  throw new Refusal("invalid", `The hook's input has no ${field}.`);
}

export function requiredText(event: HookEvent, field: string): string {
  return textIn(event, field) ?? missing(field);
}

export function inputOf({ tool_input: input }: HookEvent): HookEvent {
  return isObject(input) ? input : missing("tool_input object");
}

type McpTool = [server: string, tool: string];

/** Splits a name like `mcp__github__create_issue`. */
export function splitMcpName(name: string): McpTool | undefined {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/s.exec(name) ?? [];
  return server && tool ? [server, tool] : undefined;
}

/** What an agent's own code knows about the tool in an event. */
interface Tool {
  /** The connector of the agent's built-in tools. */
  connector: string;
  mcp?: McpTool;
  isShell?: boolean;
  /** Added to the arguments of a built-in tool. */
  cwd?: string;
  /** What to judge, if not the event's own `tool_input`. */
  input?: HookEvent;
  workspace?: Workspace;
  /** For a shell whose commands the hook can checkpoint and confine. */
  shell?: Pick<ShellCommand, "project" | "route">;
}

function callOf(event: HookEvent, tool: Tool): CallRequest {
  const { connector, mcp, cwd, input = inputOf(event) } = tool;
  if (mcp) {
    const [server, action] = mcp;
    // A server named after the agent must not match the rules for its built-in tools.
    const name =
      server.toLowerCase() === connector
        ? `mcp__${server}`
        : server.replaceAll(".", "_");
    return { connector: name, action, args: input, hands_over: true };
  }
  const action = requiredText(event, "tool_name");
  if (!tool.isShell)
    return { connector, action, args: cwd ? { ...input, cwd } : input };
  // The model writes a new description and timeout each time, but a repeat must find the same hold.
  const { description: _description, timeout: _timeout, ...args } = input;
  const approval_context = textIn(input, "description");
  if (typeof args.command === "string")
    args.command = withoutRunner(args.command);
  return { connector, action, args: { ...args, cwd }, approval_context };
}

/** The step for the event that comes before a tool runs. */
export function callStep(event: HookEvent, tool: Tool, key?: string) {
  const call: CallRequest = {
    ...callOf(event, tool),
    session: textIn(event, "session_id"),
    workspace: tool.workspace,
    again: true,
  };
  function applyEdits(edits: Edit[]) {
    if (tool.cwd && !tool.mcp && edits.some(({ path }) => path === "cwd"))
      throw new Refusal("invalid", "A hook cannot change a command's folder.");
    return withEdits(inputOf(event), edits);
  }
  const { cwd, mcp } = tool;
  const command = textIn(call.args as HookEvent, "command");
  const shell =
    tool.shell && !mcp && command && cwd
      ? { ...tool.shell, command, cwd }
      : undefined;
  const outcomeKey = () => key;
  return { type: "call", call, outcomeKey, applyEdits, shell } as const;
}

/**
 * Ignores an unknown event, since refusing one such as the end of a turn would trap the session.
 * An unknown event that names a tool is refused, because the agent may be about to run the tool.
 */
export function ignoreUnlessTool(event: HookEvent): undefined {
  const name = requiredText(event, "hook_event_name");
  if (event.tool_name === undefined) return undefined;
  throw new Refusal(
    "invalid",
    `The hook's input has the unknown event ${JSON.stringify(name)}.`,
  );
}

export function specificOutput(event: HookEvent, fields: object): object {
  return {
    hookSpecificOutput: { hookEventName: event.hook_event_name, ...fields },
  };
}

/** node:crypto is slow to load, so it is loaded only for the few events that need a hash. */
export function hashOf(...values: unknown[]): string {
  const { hash } = process.getBuiltinModule("node:crypto");
  return hash("sha256", JSON.stringify(values)).slice(0, 32);
}

/** `message` is the event's field that has the agent's last words. */
export function sessionStep(
  event: HookEvent,
  state: SessionStep["state"],
  workspace?: Workspace,
  message = "last_assistant_message",
): SessionStep {
  const id = textIn(event, "session_id") ?? "unnamed";
  return {
    type: "session",
    id,
    state,
    workspace,
    message: textIn(event, message),
  };
}

/** If an output has this field, the hook prints its text on standard error, and exits with `WAKE_EXIT_CODE`. */
export const WAKE_FIELD = "desk_wake";
export const WAKE_EXIT_CODE = 75;
