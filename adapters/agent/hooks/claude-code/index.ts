import { Refusal } from "../../../../src/refusal.ts";
import { workspaceAt } from "../../workspace.ts";
import type { CodingAgent, HookEvent, Reply, Step } from "../coding-agent.ts";
import { BUILT_IN, callOf, editedInput, textIn } from "./tool-call.ts";

function workspaceOf(event: HookEvent) {
  const project = process.env.CLAUDE_PROJECT_DIR || undefined;
  const cwd = textIn(event, "cwd") ?? project;
  return cwd === undefined ? undefined : workspaceAt(cwd, project);
}

function stepOf(event: HookEvent): Step | undefined {
  const name = textIn(event, "hook_event_name");
  const id = textIn(event, "tool_use_id");
  const use = id && `${textIn(event, "session_id")}-${id}`;
  switch (name) {
    case "PreToolUse": {
      const call = { ...callOf(event), workspace: workspaceOf(event) };
      return {
        type: "call",
        use,
        call,
        edited: (edits) => editedInput(event, edits),
      };
    }
    case "PostToolUse":
    case "PostToolUseFailure": {
      const detail = textIn(event, "error");
      return { type: "outcome", use, ok: name === "PostToolUse", detail };
    }
    case "SessionStart":
      return { type: "start" };
    case "PermissionRequest":
    case "PermissionDenied":
      return undefined;
  }
  // Refusing an event such as Stop would trap the session. One that names a tool may be about to run it.
  if (name && event.tool_name === undefined) return undefined;
  throw new Refusal(
    "invalid",
    `The hook's input has ${name ? `the unknown event ${JSON.stringify(name)}` : "no hook_event_name"}.`,
  );
}

function outputOf({ type, text, input }: Reply, event: HookEvent): object {
  const fields =
    type === "briefing"
      ? { additionalContext: text }
      : { permissionDecision: type, permissionDecisionReason: text };
  const hookEventName = event.hook_event_name;
  // The model never sees the reason for an allow, nor that its input was replaced.
  const edit = input && { updatedInput: input, additionalContext: text };
  return { hookSpecificOutput: { hookEventName, ...fields, ...edit } };
}

export const claudeCode: CodingAgent = {
  name: "claude-code",
  title: "Claude Code",
  initFlag: "--claude-code",
  policy: "claude-code.yaml",
  fileRead: (file_path) => ({
    connector: BUILT_IN,
    action: "Read",
    args: { file_path },
  }),
  stepOf,
  outputOf,
  installer: () => import("./settings.ts"),
  transcripts: async () => (await import("./transcript.ts")).transcriptReader(),
};
