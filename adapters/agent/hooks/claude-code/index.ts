import { failureFrom, type Outcome } from "../../client/outcome.ts";
import { workspaceAt } from "../../workspace.ts";
import type {
  CodingAgent,
  HookEvent,
  HookMode,
  Reply,
  SessionStep,
  Step,
  ToolUse,
} from "../coding-agent.ts";
import {
  ignoreUnlessTool,
  sessionStep,
  specificOutput,
  textIn,
  WAKE_FIELD,
} from "../events.ts";
import { answersIn, QUESTION_TOOLS, questionsOf } from "./questions.ts";
import { session } from "./session.ts";
import { isAttended, terminalOf } from "./terminal.ts";
import { connector, toolStep } from "./tool-call.ts";

const WAITS_FOR_INPUT = ["permission_prompt", "elicitation_dialog"];
const ENDED_BY_PERSON = ["prompt_input_exit", "clear", "resume", "logout"];

function workspaceOf(event: HookEvent, mode: HookMode) {
  if (mode.workspace) return mode.workspace;
  const project = process.env.CLAUDE_PROJECT_DIR || undefined;
  const cwd = textIn(event, "cwd") ?? project;
  return cwd === undefined ? undefined : workspaceAt(cwd, project);
}

const sessionPrefixOf = (event: HookEvent) => `${textIn(event, "session_id")}-`;

/** A subagent may keep working after the main turn has ended, so its keys are separate. */
const turnPrefixOf = (event: HookEvent) =>
  `${sessionPrefixOf(event)}${textIn(event, "agent_id") ?? "main"}-`;

function useOf(event: HookEvent): ToolUse {
  const tool = `${event.tool_name}`;
  // The input of these two changes as they are answered, and only one is shown at a time.
  const input = QUESTION_TOOLS.includes(tool) ? {} : Object(event.tool_input);
  const id = textIn(event, "tool_use_id");
  return { prefix: turnPrefixOf(event), id, tool, input };
}

function stepBeforeTool(event: HookEvent, mode: HookMode, key?: string) {
  const workspace = workspaceOf(event, mode);
  const terminal = terminalOf(event, mode);
  const step = {
    ...toolStep(event, workspace, key),
    use: useOf(event),
    terminal,
  };
  const questions =
    (mode.unattended || terminal) && questionsOf(event, workspace);
  if (!questions) return step;
  // This argument lets a policy name the approvers of a plan that is made with `--unattended`.
  if (questions.approvedInput && mode.unattended)
    step.call.args = { ...step.call.args, unattended: true };
  return { ...step, questions, applyEdits: undefined };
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
    use: useOf(event),
    answers: answersIn(event),
    outcome,
    printed: { text, hasFailed: !outcome?.ok },
    isStillRunning:
      Boolean(backgroundTaskId) ||
      Object(event.tool_input).run_in_background === true ||
      event.tool_name === "Monitor",
  };
}

/** At a terminal, a second copy of the hook waits in the background after each turn. */
function stepAfterTurn(event: HookEvent, mode: HookMode): Step | undefined {
  const session = sessionStep(event, "finished", workspaceOf(event, mode));
  const keyPrefix = turnPrefixOf(event);
  if (mode.listens)
    return isAttended(mode) ? { ...session, listens: true } : undefined;
  return {
    type: "end",
    keyPrefix,
    session: isAttended(mode) ? undefined : session,
  };
}

function stepOf(event: HookEvent, mode: HookMode): Step | undefined {
  const id = textIn(event, "tool_use_id");
  const key = id && turnPrefixOf(event) + id;
  const session = (state: SessionStep["state"], message?: string) =>
    sessionStep(event, state, workspaceOf(event, mode), message);
  switch (event.hook_event_name) {
    case "PreToolUse":
      return stepBeforeTool(event, mode, key);
    case "PermissionRequest": {
      const terminal = terminalOf(event, mode);
      const call = terminal && stepBeforeTool(event, mode);
      return { type: "prompt", use: useOf(event), terminal, call };
    }
    case "PostToolUse":
    case "PostToolUseFailure":
      return stepAfterTool(event, key);
    case "PermissionDenied": {
      const reason = textIn(event, "reason") ?? "";
      const detail = `Claude Code's own rules refused it, so it did not run. ${reason}`;
      const outcome = { ok: false, detail: detail.trim() };
      const use = useOf(event);
      return { type: "outcome", key, use, outcome, mayBeRefusal: true };
    }
    case "SessionStart":
      return session("started");
    case "UserPromptSubmit":
      return session("working");
    case "Notification":
      return WAITS_FOR_INPUT.includes(`${event.notification_type}`)
        ? session("stuck", "message")
        : undefined;
    case "Stop":
      return stepAfterTurn(event, mode);
    case "StopFailure":
      return {
        type: "end",
        keyPrefix: turnPrefixOf(event),
        session: session("stuck"),
      };
    case "SessionEnd": {
      const isByPerson = ENDED_BY_PERSON.includes(`${event.reason}`);
      const ended = session(isByPerson ? "closed" : "ended");
      return { type: "end", keyPrefix: sessionPrefixOf(event), session: ended };
    }
    default:
      return ignoreUnlessTool(event);
  }
}

export function outputOf(reply: Reply, event: HookEvent): object {
  const { type, text, input, note, confined, notice } = reply;
  if (type === "context")
    return specificOutput(event, { additionalContext: text });
  if (type === "continue") return { decision: "block", reason: text };
  if (type === "wake") return { [WAKE_FIELD]: text };
  if (event.hook_event_name === "PermissionRequest") {
    const decision =
      type === "allow"
        ? { behavior: type, updatedInput: confined ?? input }
        : { behavior: "deny", message: text };
    return specificOutput(event, { decision });
  }
  // The model sees neither the reason for an allow nor a replaced input, only the added context.
  const output = specificOutput(event, {
    permissionDecision: type,
    permissionDecisionReason: text,
    ...(note && { additionalContext: note }),
    ...(input && { updatedInput: input, additionalContext: text }),
    ...(confined && { updatedInput: confined }),
  });
  return { ...output, systemMessage: notice };
}

export const claudeCode: CodingAgent = {
  name: "claude-code",
  title: "Claude Code",
  connector,
  resumeCommand: "claude --resume",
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
