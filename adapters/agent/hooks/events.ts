// What the agents' events have in common.
import { type Edit, withEdits } from "../../../src/calls/edit.ts";
import { isObject } from "../../../src/input/json.ts";
import { Refusal } from "../../../src/refusal.ts";
import type { CallRequest } from "../client/ask.ts";
import { saysCutOff } from "../client/cut-off.ts";
import type { Outcome } from "../client/holds.ts";
import type { HookEvent } from "./coding-agent.ts";

type Names = Pick<CallRequest, "connector" | "action" | "hands_over">;

export function textIn(event: HookEvent, field: string): string | undefined {
  const value = event[field];
  return typeof value === "string" && value !== "" ? value : undefined;
}

function lacking(field: string): Refusal {
  return new Refusal("invalid", `The hook's input has no ${field}.`);
}

export function neededText(event: HookEvent, field: string): string {
  const text = textIn(event, field);
  if (text) return text;
  throw lacking(field);
}

export function inputOf(event: HookEvent): HookEvent {
  if (isObject(event.tool_input)) return event.tool_input;
  throw lacking("tool_input object");
}

export function mcpNames(server: string, action: string, own: string): Names {
  // A server by the agent's name must not come under the rules for built-in tools.
  const isNamesake = server.toLowerCase() === own;
  const connector = isNamesake ? `mcp__${server}` : server.replaceAll(".", "_");
  return { connector, action, hands_over: true };
}

/** The server and the tool in a name like `mcp__github__create_issue`. */
export function mcpPartsOf(tool: string): [string, string] | undefined {
  const [, server, action] = /^mcp__(.+?)__(.+)$/s.exec(tool) ?? [];
  return server && action ? [server, action] : undefined;
}

/** The model words a description and a timeout afresh each time, and a repeat must find the same hold. */
export function shellArgs(input: HookEvent, cwd: string) {
  const { description: _description, timeout: _timeout, ...args } = input;
  const approval_context = textIn(input, "description");
  return { args: { ...args, cwd }, approval_context };
}

/** The tool's input with edits made. `hasFolder`: the hook added `cwd` to the call's arguments. */
export function editedInput(
  event: HookEvent,
  edits: Edit[],
  hasFolder: boolean,
): object {
  if (hasFolder && edits.some(({ path }) => path === "cwd"))
    throw new Refusal("invalid", "A hook cannot change a command's folder.");
  return withEdits(inputOf(event), edits);
}

/** Nothing for an error which says only that the tool was cut off. */
export function failureOf(detail: string | undefined): Outcome | undefined {
  return saysCutOff(detail) ? undefined : { ok: false, detail };
}

/** Refusing an event such as a turn's end would trap the session. One that names a tool may be about to run it. */
export function passOver(event: HookEvent): undefined {
  const name = textIn(event, "hook_event_name");
  if (name && event.tool_name === undefined) return undefined;
  throw new Refusal(
    "invalid",
    `The hook's input has ${name ? `the unknown event ${JSON.stringify(name)}` : "no hook_event_name"}.`,
  );
}

export function specificOutput(event: HookEvent, fields: object): object {
  return {
    hookSpecificOutput: { hookEventName: event.hook_event_name, ...fields },
  };
}

/** node:crypto is slow to load, so only the few calls that need this pay for it. */
export function digestOf(...values: unknown[]): string {
  const { hash } = process.getBuiltinModule("node:crypto");
  return hash("sha256", JSON.stringify(values)).slice(0, 32);
}
