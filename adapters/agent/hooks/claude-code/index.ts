import { failureFrom, type Outcome } from "../../client/outcome.ts";
import { workspaceAt } from "../../workspace.ts";
import type {
  CodingAgent,
  HookEvent,
  HookMode,
  Reply,
  Step,
} from "../coding-agent.ts";
import { ignoreUnlessTool, specificOutput, textIn } from "../events.ts";
import { dialogOf } from "./dialogs.ts";
import { session } from "./session.ts";
import { connector, toolStep } from "./tool-call.ts";

function workspaceOf(event: HookEvent, mode: HookMode) {
  if (mode.workspace) return mode.workspace;
  const project = process.env.CLAUDE_PROJECT_DIR || undefined;
  const cwd = textIn(event, "cwd") ?? project;
  return cwd === undefined ? undefined : workspaceAt(cwd, project);
}

function stepBeforeTool(event: HookEvent, mode: HookMode, key?: string): Step {
  const workspace = workspaceOf(event, mode);
  const step = toolStep(event, workspace, key);
  const dialog = mode.unattended && dialogOf(event, workspace);
  if (!dialog) return step;
  // This argument lets a policy hold a plan only when nobody is at the terminal to read it.
  if (dialog.approvedInput)
    step.call.args = { ...step.call.args, unattended: true };
  return { ...step, dialog, applyEdits: undefined };
}

/** Reads PostToolUse or PostToolUseFailure. An interrupted call may have taken effect, so it has no outcome. */
export function outcomeOf(event: HookEvent): Outcome | undefined {
  if (event.hook_event_name === "PostToolUse") return { ok: true };
  return event.is_interrupt ? undefined : failureFrom(textIn(event, "error"));
}

function stepAfterTool(event: HookEvent, key?: string): Step {
  const outcome = outcomeOf(event);
  const {
    stdout = "",
    stderr = "",
    backgroundTaskId,
  } = Object(event.tool_response);
  const text = textIn(event, "error") ?? `${stdout}\n${stderr}`;
  return {
    type: "outcome",
    key,
    outcome,
    printed: { text, hasFailed: !outcome?.ok },
    isStillRunning:
      Boolean(backgroundTaskId) ||
      Object(event.tool_input).run_in_background === true ||
      event.tool_name === "Monitor",
  };
}

function stepOf(event: HookEvent, mode: HookMode): Step | undefined {
  const id = textIn(event, "tool_use_id");
  const sessionPrefix = `${textIn(event, "session_id")}-`;
  // A subagent may keep working after the main turn has ended, so its keys are separate.
  const turnPrefix = `${sessionPrefix}${textIn(event, "agent_id") ?? "main"}-`;
  const key = id && turnPrefix + id;
  switch (event.hook_event_name) {
    case "PreToolUse":
      return stepBeforeTool(event, mode, key);
    case "PostToolUse":
    case "PostToolUseFailure":
      return stepAfterTool(event, key);
    case "PermissionDenied": {
      const reason = textIn(event, "reason") ?? "";
      const detail = `Claude Code's own rules refused it, so it did not run. ${reason}`;
      const outcome = { ok: false, detail: detail.trim() };
      return { type: "outcome", key, outcome };
    }
    case "Stop":
      return { type: "end", keyPrefix: turnPrefix };
    case "SessionEnd":
      return { type: "end", keyPrefix: sessionPrefix };
    case "SessionStart":
      return { type: "start", workspace: workspaceOf(event, mode) };
    case "PermissionRequest":
      return undefined;
    default:
      return ignoreUnlessTool(event);
  }
}

export function outputOf(reply: Reply, event: HookEvent) {
  const { type, text, input, note, confined } = reply;
  if (type === "context")
    return specificOutput(event, { additionalContext: text });
  // The model sees neither the reason for an allow nor a replaced input, only the added context.
  return specificOutput(event, {
    permissionDecision: type,
    permissionDecisionReason: text,
    ...(note && { additionalContext: note }),
    ...(input && { updatedInput: input, additionalContext: text }),
    ...(confined && { updatedInput: confined }),
  });
}

export const claudeCode: CodingAgent = {
  name: "claude-code",
  title: "Claude Code",
  connector,
  readFileEvent: (file_path) => ({
    hook_event_name: "PreToolUse",
    tool_name: "Read",
    tool_input: { file_path },
  }),
  stepOf,
  outputOf(reply, event) {
    if (reply.type !== "pass") return outputOf(reply, event);
    const { confined } = reply;
    return confined && specificOutput(event, { updatedInput: confined });
  },
  installer: async () => (await import("./settings.ts")).installer,
  session,
};
