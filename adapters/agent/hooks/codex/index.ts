import { isObject } from "../../../../src/input/json.ts";
import { workspaceAt } from "../../workspace.ts";
import type { CodingAgent, HookEvent, Reply, Step } from "../coding-agent.ts";
import {
  editedInput,
  inputOf,
  mcpNames,
  mcpPartsOf,
  neededText,
  passOver,
  shellArgs,
  specificOutput,
  textIn,
} from "../events.ts";

const BUILT_IN = "codex";

/** PermissionRequest has no call id. Only an MCP tool's is waived: a command's asks to leave the sandbox. */
function promptOf(event: HookEvent): string | undefined {
  const tool = neededText(event, "tool_name");
  return (
    mcpPartsOf(tool) && `prompt-${event.session_id}-${event.turn_id}-${tool}`
  );
}

/** The model chooses `cwd`. The hook itself is started in the session's folder. */
function workspaceOf(event: HookEvent) {
  return workspaceAt(textIn(event, "cwd") ?? process.cwd(), process.cwd());
}

function callStep(event: HookEvent, use: string | undefined): Step {
  const tool = neededText(event, "tool_name");
  const input = inputOf(event);
  const cwd = neededText(event, "cwd");
  const mcp = mcpPartsOf(tool);
  const call = {
    ...(mcp
      ? { ...mcpNames(...mcp, BUILT_IN), args: input }
      : { connector: BUILT_IN, action: tool, ...shellArgs(input, cwd) }),
    session: textIn(event, "session_id"),
    again: true,
    workspace: workspaceOf(event),
  };
  return {
    type: "call",
    call,
    use: () => use,
    prompt: promptOf(event),
    edited: (edits) => editedInput(event, edits, !mcp),
  };
}

function stepOf(event: HookEvent): Step | undefined {
  const id = textIn(event, "tool_use_id");
  const use = id && `${textIn(event, "session_id")}-${id}`;
  switch (event.hook_event_name) {
    case "PreToolUse":
      return callStep(event, use);
    case "PermissionRequest": {
      const prompt = promptOf(event);
      return prompt ? { type: "prompt", prompt } : undefined;
    }
    case "PostToolUse": {
      const response = event.tool_response;
      const ok = !(isObject(response) && response.isError === true);
      return { type: "outcome", use, outcome: { ok } };
    }
    case "SessionStart":
      return { type: "start", workspace: workspaceOf(event) };
    default:
      return passOver(event);
  }
}

function outputOf({ type, text, input, note }: Reply, event: HookEvent) {
  if (event.hook_event_name === "PermissionRequest")
    return specificOutput(event, { decision: { behavior: type } });
  if (type === "briefing")
    return specificOutput(event, { additionalContext: text });
  if (type === "deny") {
    return specificOutput(event, {
      permissionDecision: type,
      permissionDecisionReason: text,
    });
  }
  // An `allow` with no new input counts as a failure of the hook.
  if (!input) {
    return note
      ? specificOutput(event, { additionalContext: note })
      : undefined;
  }
  return specificOutput(event, {
    permissionDecision: type,
    updatedInput: input,
    additionalContext: text,
  });
}

export const codex: CodingAgent = {
  name: "codex",
  title: "Codex",
  initFlag: "--codex",
  fileRead: () => ({
    connector: BUILT_IN,
    action: "Bash",
    args: { command: "cat README.md" },
  }),
  stepOf,
  outputOf,
  installer: () => import("./settings.ts"),
};
