import type { Plan } from "../../../../src/calls/plan.ts";
import { isObject } from "../../../../src/input/json.ts";
import { shellLine } from "../../shell-words.ts";
import { workspaceAt } from "../../workspace.ts";
import type {
  CodingAgent,
  HookEvent,
  Reply,
  Step,
  ToolUse,
} from "../coding-agent.ts";
import {
  callStep,
  ignoreUnlessTool,
  requiredText,
  sessionStep,
  specificOutput,
  splitMcpName,
  textIn,
} from "../events.ts";
import { routeOf } from "./sandbox.ts";
import { session } from "./session.ts";

const connector = "codex";

/**
 * PermissionRequest has no call id, so the turn and the tool identify it. Only an MCP tool's prompt
 * is waived, because a command's prompt asks to leave the sandbox.
 */
function promptKeyOf(event: HookEvent): string | undefined {
  const tool = requiredText(event, "tool_name");
  if (!splitMcpName(tool)) return undefined;
  return `prompt-${event.session_id}-${event.turn_id}-${tool}`;
}

/** The model chooses the event's `cwd`, but the hook itself starts in the session's folder. */
function workspaceOf(event: HookEvent) {
  return workspaceAt(textIn(event, "cwd") ?? process.cwd(), process.cwd());
}

function shellOf(event: HookEvent) {
  const transcript = textIn(event, "transcript_path");
  const route = (runner: string, plan: Plan) =>
    routeOf(runner, plan, transcript);
  return { project: process.cwd(), route };
}

function useOf(event: HookEvent): ToolUse {
  // Only the prompt's event has the model's reason for asking.
  const { description: _reason, ...input } = Object(event.tool_input);
  return { prefix: `${event.session_id}-`, tool: `${event.tool_name}`, input };
}

function stepBeforeTool(event: HookEvent, key?: string) {
  const tool = {
    connector,
    mcp: splitMcpName(requiredText(event, "tool_name")),
    isShell: true,
    cwd: requiredText(event, "cwd"),
    workspace: workspaceOf(event),
    shell: event.tool_name === "Bash" ? shellOf(event) : undefined,
  };
  return { ...callStep(event, tool, key), promptKey: promptKeyOf(event) };
}

function stepOf(event: HookEvent): Step | undefined {
  const id = textIn(event, "tool_use_id");
  const key = id && `${textIn(event, "session_id")}-${id}`;
  switch (event.hook_event_name) {
    case "PreToolUse":
      return stepBeforeTool(event, key);
    case "PermissionRequest": {
      const call = stepBeforeTool(event);
      return { type: "prompt", key: call.promptKey, use: useOf(event), call };
    }
    case "PostToolUse": {
      const response = event.tool_response;
      const ok = !(isObject(response) && response.isError === true);
      const printed =
        typeof response === "string" ? { text: response } : undefined;
      return {
        type: "outcome",
        key,
        use: useOf(event),
        outcome: { ok },
        printed,
      };
    }
    case "SessionStart":
      return sessionStep(event, "started", workspaceOf(event));
    case "UserPromptSubmit":
      return sessionStep(event, "working", workspaceOf(event));
    case "Stop":
      return sessionStep(event, "finished", workspaceOf(event));
    case "SessionEnd":
      return sessionStep(event, "ended", workspaceOf(event));
    default:
      return ignoreUnlessTool(event);
  }
}

function outputOf(reply: Reply, event: HookEvent) {
  const { type, text, input, note, confined } = reply;
  const output = (fields: object) => specificOutput(event, fields);
  if (event.hook_event_name === "PermissionRequest")
    return output({
      decision: { behavior: type, message: type === "deny" ? text : undefined },
    });
  if (type === "continue") return { decision: "block", reason: text };
  if (type === "context") return output({ additionalContext: text });
  if (type === "deny")
    return output({ permissionDecision: type, permissionDecisionReason: text });
  // Codex takes a new input only with an `allow`, which does not waive its own prompts.
  if (input || confined)
    return output({
      permissionDecision: "allow",
      updatedInput: confined ?? input,
      additionalContext: input ? text : note,
    });
  // Codex treats an `allow` without a new input as a failure of the hook.
  return note ? output({ additionalContext: note }) : undefined;
}

export const codex: CodingAgent = {
  name: "codex",
  title: "Codex",
  connector,
  resumeCommand: "codex resume",
  readFileEvent: (path) => ({
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: shellLine(["cat", path]) },
  }),
  stepOf,
  outputOf,
  installer: async () => (await import("./settings.ts")).installer,
  session,
};
