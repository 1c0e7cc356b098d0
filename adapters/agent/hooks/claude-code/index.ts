import type { Edit } from "../../../../src/calls/edit.ts";
import { workspaceAt } from "../../workspace.ts";
import type {
  CodingAgent,
  HookEvent,
  Reply,
  Setting,
  Step,
} from "../coding-agent.ts";
import { editedInput, passOver, specificOutput, textIn } from "../events.ts";
import { dialogOf } from "./dialogs.ts";
import { BUILT_IN, callOf, isShell, outcomeOf } from "./tool-call.ts";

function workspaceOf(event: HookEvent) {
  const project = process.env.CLAUDE_PROJECT_DIR || undefined;
  const cwd = textIn(event, "cwd") ?? project;
  return cwd === undefined ? undefined : workspaceAt(cwd, project);
}

function callStep(event: HookEvent, setting: Setting, use?: string): Step {
  const workspace = setting.workspace ?? workspaceOf(event);
  const call = { ...callOf(event), workspace };
  const step = { type: "call", call, use: () => use } as const;
  const dialog = setting.unattended ? dialogOf(event) : undefined;
  // So that a policy can hold a plan only when nobody is at the terminal to read it.
  if (dialog?.approved) call.args = { ...call.args, unattended: true };
  if (dialog) {
    const questions = dialog.questions.map((one) => ({ ...one, workspace }));
    return { ...step, dialog: { ...dialog, questions } };
  }
  const edited = (edits: Edit[]) => editedInput(event, edits, isShell(event));
  return { ...step, edited };
}

function stepOf(event: HookEvent, setting: Setting): Step | undefined {
  const name = textIn(event, "hook_event_name");
  const id = textIn(event, "tool_use_id");
  const session = `${textIn(event, "session_id")}-`;
  // A subagent may work on after the main turn has ended.
  const speaker = `${session}${textIn(event, "agent_id") ?? "main"}-`;
  const use = id && speaker + id;
  switch (name) {
    case "PreToolUse":
      return callStep(event, setting, use);
    case "PostToolUse":
    case "PostToolUseFailure":
      return { type: "outcome", use, outcome: outcomeOf(event) };
    case "PermissionDenied": {
      const detail = `Claude Code's own rules refused it, so it did not run. ${textIn(event, "reason") ?? ""}`;
      return {
        type: "outcome",
        use,
        outcome: { ok: false, detail: detail.trim() },
      };
    }
    case "Stop":
      return { type: "end", uses: speaker };
    case "SessionEnd":
      return { type: "end", uses: session };
    case "SessionStart":
      return {
        type: "start",
        workspace: setting.workspace ?? workspaceOf(event),
      };
    case "PermissionRequest":
      return undefined;
    default:
      return passOver(event);
  }
}

function outputOf(
  { type, text, input, note }: Reply,
  event: HookEvent,
): object {
  const fields =
    type === "briefing"
      ? { additionalContext: text }
      : { permissionDecision: type, permissionDecisionReason: text };
  // The model never sees the reason for an allow, nor that its input was replaced.
  const edit = input && { updatedInput: input, additionalContext: text };
  return specificOutput(event, { additionalContext: note, ...fields, ...edit });
}

export const claudeCode: CodingAgent = {
  name: "claude-code",
  title: "Claude Code",
  initFlag: "--claude-code",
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
