import { isObject } from "../../../../src/input/json.ts";
import { shellLine } from "../../shell-words.ts";
import { workspaceAt } from "../../workspace.ts";
import type { CodingAgent, HookEvent, Reply, Step } from "../coding-agent.ts";
import {
  callStep,
  ignoreUnlessTool,
  requiredText,
  specificOutput,
  splitMcpName,
  textIn,
} from "../events.ts";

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

function stepOf(event: HookEvent): Step | undefined {
  const id = textIn(event, "tool_use_id");
  const key = id && `${textIn(event, "session_id")}-${id}`;
  switch (event.hook_event_name) {
    case "PreToolUse": {
      const tool = {
        connector,
        mcp: splitMcpName(requiredText(event, "tool_name")),
        isShell: true,
        cwd: requiredText(event, "cwd"),
        workspace: workspaceOf(event),
      };
      return { ...callStep(event, tool, key), promptKey: promptKeyOf(event) };
    }
    case "PermissionRequest": {
      const promptKey = promptKeyOf(event);
      return promptKey ? { type: "prompt", key: promptKey } : undefined;
    }
    case "PostToolUse": {
      const response = event.tool_response;
      const ok = !(isObject(response) && response.isError === true);
      return { type: "outcome", key, outcome: { ok } };
    }
    case "SessionStart":
      return { type: "start", workspace: workspaceOf(event) };
    default:
      return ignoreUnlessTool(event);
  }
}

function outputOf({ type, text, input, note }: Reply, event: HookEvent) {
  const output = (fields: object) => specificOutput(event, fields);
  if (event.hook_event_name === "PermissionRequest")
    return output({ decision: { behavior: type } });
  if (type === "context") return output({ additionalContext: text });
  const decision = { permissionDecision: type };
  if (type === "deny")
    return output({ ...decision, permissionDecisionReason: text });
  if (input)
    return output({
      ...decision,
      updatedInput: input,
      additionalContext: text,
    });
  // Codex treats an `allow` without a new input as a failure of the hook.
  return note ? output({ additionalContext: note }) : undefined;
}

export const codex: CodingAgent = {
  name: "codex",
  title: "Codex",
  connector,
  readFileEvent: (path) => ({
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: shellLine(["cat", path]) },
  }),
  stepOf,
  outputOf,
  installer: async () => (await import("./settings.ts")).installer,
};
