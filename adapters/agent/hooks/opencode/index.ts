// opencode has no hooks of its own. These events come from plugin.ts, which runs `desk hook opencode`.
import { failureFrom } from "../../client/outcome.ts";
import { workspaceAt } from "../../workspace.ts";
import type {
  CodingAgent,
  HookEvent,
  SessionStep,
  Step,
  Terminal,
} from "../coding-agent.ts";
import {
  callStep,
  ignoreUnlessTool,
  inputOf,
  requiredText,
  sessionStep,
  textIn,
} from "../events.ts";
import { session } from "./session.ts";
import { routeFor } from "./shell.ts";

const { resolve } = process.getBuiltinModule("node:path");

const connector = "opencode";
/** These must not be taken for the tools of an MCP server named `apply` or `plan`. */
const BUILT_IN_WITH_UNDERSCORE = ["apply_patch", "plan_enter", "plan_exit"];

/** An MCP tool is named SERVER_TOOL, and either part may contain more underscores. */
function mcpToolOf(
  name: string,
  servers: unknown,
): [string, string] | undefined {
  if (!Array.isArray(servers) || BUILT_IN_WITH_UNDERSCORE.includes(name))
    return undefined;
  const [server] = servers
    .map(String)
    .filter((one) => name.startsWith(`${one.replace(/[^\w-]/g, "_")}_`))
    .sort((a, b) => b.length - a.length);
  return server ? [server, name.slice(server.length + 1)] : undefined;
}

/** The plugin passes the person's answer on, so there is nothing to watch for. */
const TERMINAL: Terminal = {
  isOnlyForPerson: async () => false,
  isShown: async () => true,
  watch: () => () => undefined,
};

function stepBeforeTool(event: HookEvent, key?: string) {
  const name = requiredText(event, "tool_name");
  const project = requiredText(event, "cwd");
  const isShell = name === "bash";
  const workdir = isShell && textIn(inputOf(event), "workdir");
  const cwd = resolve(project, workdir || "");
  const mcp = mcpToolOf(name, event.mcp_servers);
  const workspace = workspaceAt(cwd, project);
  const route = routeFor(textIn(event, "shell"));
  const shell = isShell ? { project, route } : undefined;
  const tool = { connector, mcp, isShell, cwd, workspace, shell };
  return callStep(event, tool, key);
}

function stepOf(event: HookEvent): Step | undefined {
  const prefix = `${event.session_id}-`;
  const id = `${event.tool_use_id}`;
  const key = prefix + id;
  const use = { prefix, id, tool: `${event.tool_name}`, input: {} };
  const session = (state: SessionStep["state"]) =>
    sessionStep(event, state, workspaceAt(requiredText(event, "cwd")));
  switch (event.hook_event_name) {
    case "tool.execute.before":
      return { ...stepBeforeTool(event, key), use };
    case "permission.asked":
      return {
        type: "prompt",
        use,
        call: stepBeforeTool(event),
        terminal: TERMINAL,
      };
    case "permission.replied":
      return { type: "answered", use, isYes: event.reply !== "reject" };
    case "session.started":
      return session("started");
    case "chat.message":
      return session("working");
    case "question.asked":
      return session("stuck");
    case "session.idle":
      return { ...session("finished"), listens: true };
    case "tool.execute.after": {
      const error = textIn(event, "error");
      const outcome = error ? failureFrom(error) : { ok: true };
      const text = textIn(event, "output") ?? "";
      const printed = { text, hasFailed: !outcome?.ok };
      return {
        type: "outcome",
        key,
        use,
        outcome,
        printed,
        mayBeRefusal: Boolean(error),
      };
    }
    default:
      return ignoreUnlessTool(event);
  }
}

export const opencode: CodingAgent = {
  name: "opencode",
  title: "opencode",
  connector,
  resumeCommand: "opencode --session",
  readFileEvent: (filePath) => ({
    hook_event_name: "tool.execute.before",
    tool_name: "read",
    tool_input: { filePath },
  }),
  stepOf,
  outputOf: (reply) => reply,
  installer: async () => (await import("./settings.ts")).installer,
  session,
};
