import { isObject } from "../../../../src/input/json.ts";
import { failureFrom } from "../../client/outcome.ts";
import { workspaceAt } from "../../workspace.ts";
import type {
  CodingAgent,
  HookEvent,
  Reply,
  SessionStep,
  Step,
} from "../coding-agent.ts";
import {
  callStep,
  hashOf,
  ignoreUnlessTool,
  inputOf,
  requiredText,
  sessionStep,
  specificOutput,
  textIn,
} from "../events.ts";
import { beforeOriginal } from "../routes.ts";
import { resolvePaths } from "./paths.ts";
import { session } from "./session.ts";

const { resolve } = process.getBuiltinModule("node:path");

const connector = "gemini";
const SHELL = "run_shell_command";

/** Gemini's events have no call id, so a tool use is identified by the input that runs. */
function keyOf(event: HookEvent, input: object = inputOf(event)): string {
  const entries = Object.entries(input).sort(([a], [b]) => a.localeCompare(b));
  return `${event.session_id}-${hashOf(event.tool_name, entries)}`;
}

function workspaceOf(event: HookEvent) {
  const cwd = textIn(event, "cwd") ?? process.cwd();
  return workspaceAt(cwd, process.env.GEMINI_PROJECT_DIR || cwd);
}

function stepBeforeTool(event: HookEvent): Step {
  const cwd = requiredText(event, "cwd");
  const name = requiredText(event, "tool_name");
  const { judged, pinned } = resolvePaths(name, inputOf(event), cwd);
  const mcp = event.mcp_context;
  const isShell = name === SHELL;
  const project = process.env.GEMINI_PROJECT_DIR || cwd;
  const step = callStep(event, {
    connector,
    mcp: isObject(mcp)
      ? [requiredText(mcp, "server_name"), requiredText(mcp, "tool_name")]
      : undefined,
    isShell,
    cwd: isShell ? resolve(cwd, textIn(judged, "dir_path") ?? "") : cwd,
    input: judged,
    workspace: workspaceOf(event),
    shell: isShell ? { project, route: beforeOriginal } : undefined,
  });
  return {
    ...step,
    outcomeKey: (input) => keyOf(event, input),
    input: pinned,
    applyEdits(edits) {
      const edited = step.applyEdits(edits);
      return resolvePaths(name, edited, cwd).pinned ?? edited;
    },
  };
}

function outcomeOf({ tool_name: name, tool_response: response }: HookEvent) {
  const { error, llmContent } = isObject(response)
    ? response
    : ({} as HookEvent);
  // Gemini does not count a failed command as an error. It appends the exit code to the output.
  const ending = name === SHELL ? `${llmContent}`.slice(-200) : "";
  const exit = /^Exit Code: [1-9]\d*$/m.exec(ending)?.[0];
  if (!error && !exit) return { ok: true };
  return failureFrom(isObject(error) ? textIn(error, "message") : exit);
}

function stepOf(event: HookEvent): Step | undefined {
  const session = (state: SessionStep["state"], message?: string) =>
    sessionStep(event, state, workspaceOf(event), message);
  switch (event.hook_event_name) {
    case "BeforeTool":
      return stepBeforeTool(event);
    case "AfterTool": {
      const outcome = outcomeOf(event);
      const text = `${Object(event.tool_response).llmContent}`;
      const printed = { text, hasFailed: !outcome?.ok };
      return { type: "outcome", key: keyOf(event), outcome, printed };
    }
    case "AfterAgent": {
      const finished = session("finished", "prompt_response");
      return {
        type: "end",
        keyPrefix: `${event.session_id}-`,
        session: finished,
      };
    }
    case "SessionStart":
      return session("started");
    case "BeforeAgent":
      return session("working");
    case "Notification":
      return session("stuck", "message");
    case "SessionEnd":
      return session("ended");
    default:
      return ignoreUnlessTool(event);
  }
}

function outputOf(reply: Reply, event: HookEvent): object {
  const { type, text, confined: input = reply.input } = reply;
  if (type === "context")
    return specificOutput(event, { additionalContext: text });
  if (type === "continue") return { decision: "deny", reason: text };
  const edit = input && specificOutput(event, { tool_input: input });
  return type === "pass"
    ? { ...edit }
    : { decision: type, reason: text, ...edit };
}

export const gemini: CodingAgent = {
  name: "gemini",
  title: "Gemini CLI",
  connector,
  resumeCommand: "gemini --resume",
  readFileEvent: (file_path) => ({
    hook_event_name: "BeforeTool",
    tool_name: "read_file",
    tool_input: { file_path },
  }),
  stepOf,
  outputOf,
  installer: async () => (await import("./settings.ts")).installer,
  session,
};
