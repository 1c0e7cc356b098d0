// opencode has no hooks. The plugin in plugin.ts runs this one, and these are the events that it sends.
import { workspaceAt } from "../../workspace.ts";
import type { CodingAgent, HookEvent, Step } from "../coding-agent.ts";
import {
  editedInput,
  failureOf,
  inputOf,
  mcpNames,
  neededText,
  passOver,
  shellArgs,
  textIn,
} from "../events.ts";

const { resolve } = process.getBuiltinModule("node:path");

const BUILT_IN = "opencode";
/** A server named `apply` must not pass these off as its own. */
const LIKE_MCP = ["apply_patch", "plan_enter", "plan_exit"];

/** An MCP tool is named SERVER_TOOL, and either part may have more underscores. */
function mcpNamesOf(tool: string, { mcp_servers: servers }: HookEvent) {
  if (!Array.isArray(servers) || LIKE_MCP.includes(tool)) return undefined;
  const [server] = servers
    .map(String)
    .filter((name) => tool.startsWith(`${name.replace(/[^\w-]/g, "_")}_`))
    .sort((a, b) => b.length - a.length);
  return server
    ? mcpNames(server, tool.slice(server.length + 1), BUILT_IN)
    : undefined;
}

function callStep(event: HookEvent, use: string): Step {
  const action = neededText(event, "tool_name");
  const input = inputOf(event);
  const project = neededText(event, "cwd");
  const mcp = mcpNamesOf(action, event);
  const isShell = action === "bash";
  const cwd = resolve(project, (isShell && textIn(input, "workdir")) || "");
  const own = isShell ? shellArgs(input, cwd) : { args: { ...input, cwd } };
  const call = {
    ...(mcp
      ? { ...mcp, args: input }
      : { connector: BUILT_IN, action, ...own }),
    session: textIn(event, "session_id"),
    again: true,
    workspace: workspaceAt(cwd, project),
  };
  return {
    type: "call",
    call,
    use: () => use,
    edited: (edits) => editedInput(event, edits, !mcp),
  };
}

function stepOf(event: HookEvent): Step | undefined {
  const use = `${event.session_id}-${event.tool_use_id}`;
  switch (event.hook_event_name) {
    case "tool.execute.before":
      return callStep(event, use);
    case "tool.execute.after": {
      const detail = textIn(event, "error");
      const outcome = detail ? failureOf(detail) : { ok: true };
      return { type: "outcome", use, outcome };
    }
    default:
      return passOver(event);
  }
}

export const opencode: CodingAgent = {
  name: "opencode",
  title: "opencode",
  initFlag: "--opencode",
  fileRead: (filePath) => ({
    connector: BUILT_IN,
    action: "read",
    args: { filePath },
  }),
  stepOf,
  outputOf: (reply) => reply,
  installer: () => import("./settings.ts"),
};
