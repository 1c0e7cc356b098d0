import { isObject } from "../../../../src/input/json.ts";
import { workspaceAt } from "../../workspace.ts";
import type { CodingAgent, HookEvent, Reply, Step } from "../coding-agent.ts";
import {
  digestOf,
  editedInput,
  failureOf,
  inputOf,
  mcpNames,
  neededText,
  passOver,
  shellArgs,
  specificOutput,
  textIn,
} from "../events.ts";
import { readPaths } from "./paths.ts";

const { resolve } = process.getBuiltinModule("node:path");

const BUILT_IN = "gemini";

/** Events have no call id, so the input that runs stands for one. */
function useOf(event: HookEvent, input: object = inputOf(event)): string {
  const entries = Object.entries(input).sort(([a], [b]) => a.localeCompare(b));
  return `${event.session_id}-${digestOf(event.tool_name, entries)}`;
}

function toolOf(event: HookEvent, input: HookEvent, cwd: string) {
  const action = neededText(event, "tool_name");
  const mcp = event.mcp_context;
  if (isObject(mcp)) {
    const server = neededText(mcp, "server_name");
    const names = mcpNames(server, neededText(mcp, "tool_name"), BUILT_IN);
    return { ...names, args: input };
  }
  const names = { connector: BUILT_IN, action };
  if (action === "run_shell_command") {
    const folder = resolve(cwd, textIn(input, "dir_path") ?? "");
    return { ...names, ...shellArgs(input, folder) };
  }
  return { ...names, args: { ...input, cwd } };
}

function workspaceOf(event: HookEvent) {
  const cwd = textIn(event, "cwd") ?? process.cwd();
  return workspaceAt(cwd, process.env.GEMINI_PROJECT_DIR || cwd);
}

function callStep(event: HookEvent): Step {
  const cwd = neededText(event, "cwd");
  const read = (input: object) =>
    readPaths(neededText(event, "tool_name"), { ...input }, cwd);
  const { judged, pinned } = read(inputOf(event));
  const call = {
    ...toolOf(event, judged, cwd),
    session: textIn(event, "session_id"),
    again: true,
    workspace: workspaceOf(event),
  };
  return {
    type: "call",
    call,
    use: (input) => useOf(event, input),
    input: pinned,
    edited(edits) {
      const input = editedInput(event, edits, !event.mcp_context);
      return read(input).pinned ?? input;
    },
  };
}

function outcomeStep(event: HookEvent): Step {
  const response = isObject(event.tool_response) ? event.tool_response : {};
  const { error, llmContent } = response;
  // A command that fails is no error to Gemini. Its exit code comes after its output.
  const exit =
    event.tool_name === "run_shell_command"
      ? /^Exit Code: [1-9]\d*$/m.exec(`${llmContent}`.slice(-200))?.[0]
      : undefined;
  const detail = isObject(error) ? textIn(error, "message") : exit;
  const outcome = error || exit ? failureOf(detail) : { ok: true };
  return { type: "outcome", use: useOf(event), outcome };
}

function stepOf(event: HookEvent): Step | undefined {
  switch (event.hook_event_name) {
    case "BeforeTool":
      return callStep(event);
    case "AfterTool":
      return outcomeStep(event);
    case "AfterAgent":
      return { type: "end", uses: `${event.session_id}-` };
    case "SessionStart":
      return { type: "start", workspace: workspaceOf(event) };
    default:
      return passOver(event);
  }
}

function outputOf({ type, text, input }: Reply, event: HookEvent): object {
  if (type === "briefing")
    return specificOutput(event, { additionalContext: text });
  const edit = input && specificOutput(event, { tool_input: input });
  return { decision: type, reason: text, ...edit };
}

export const gemini: CodingAgent = {
  name: "gemini",
  title: "Gemini CLI",
  initFlag: "--gemini",
  fileRead: (file_path) => ({
    connector: BUILT_IN,
    action: "read_file",
    args: { file_path },
  }),
  stepOf,
  outputOf,
  installer: () => import("./settings.ts"),
};
