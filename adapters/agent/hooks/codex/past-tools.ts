// Codex's transcripts record a tool use in several forms, none of which is the one that its hook gets.
import { fileURLToPath } from "node:url";
import { objectIn } from "../../../../src/input/json.ts";
import { shellLine } from "../../shell-words.ts";
import type { HookEvent } from "../coding-agent.ts";
import { textIn } from "../events.ts";

export interface ToolUse {
  name: unknown;
  input: HookEvent | undefined;
  workdir?: string;
}

const VERBS: Record<string, string> = { add: "Add", delete: "Delete" };
const SHELLS = ["exec_command", "shell", "shell_command", "local_shell"];
/** `exec` and `wait` run the model's JavaScript, whose own calls are hooked one by one. */
const NOT_HOOKED = ["exec", "wait", "write_stdin"];
/** How the desk's own hook rewrote a command for the sandbox. */
const BY_RUNNER = /^[^\n]*?\/launchers\/sandbox'? run \w{16} '(.*)'$/s;
const LITERAL_COMMAND =
  /tools\.exec_command\(\{\s*"?cmd"?:\s*("(?:[^"\\]|\\.)*")\s*(?:\}|,([^}]*))/g;

function commandOf(given: unknown): unknown {
  if (!Array.isArray(given)) return given;
  const words = given.map(String);
  const [, option = "", text = ""] = words;
  if (words.length !== 3 || !/^-l?c$/.test(option)) return shellLine(words);
  return BY_RUNNER.exec(text)?.[1]?.replaceAll(`'"'"'`, "'") ?? text;
}

function shellUse(command: unknown, folder?: string): ToolUse {
  const workdir = folder?.startsWith("file:") ? fileURLToPath(folder) : folder;
  const input = command ? { command: commandOf(command) } : undefined;
  return { name: "Bash", input, workdir };
}

/** A call that the model made directly. */
export function useInResponse(item: HookEvent): ToolUse | undefined {
  const { type, namespace, action } = item;
  const name = textIn(item, "name") ?? "";
  if (type === "local_shell_call")
    return shellUse(Object(action).command, Object(action).working_directory);
  if (NOT_HOOKED.includes(name)) return undefined;
  if (type === "custom_tool_call")
    return { name, input: { command: item.input } };
  if (type !== "function_call") return undefined;
  const input = objectIn(textIn(item, "arguments") ?? "{}");
  if (input && SHELLS.includes(name))
    return shellUse(input.cmd ?? input.command, textIn(input, "workdir"));
  if (name === "apply_patch") return { name, input: { command: input?.input } };
  const prefix = `${namespace ?? ""}`.replace(/^(mcp__.*?)(?:__)?$/, "$1__");
  return { name: prefix === "functions" ? name : prefix + name, input };
}

/** Only the headers of a patch are judged, so its content is left out. */
function patchOf(changes: object): string {
  const headers = Object.entries(changes).flatMap(([path, change]) => {
    const { type, move_path } = Object(change);
    const verb = VERBS[type] ?? "Update";
    return [`${verb} File: ${path}`, move_path ? `Move to: ${move_path}` : []];
  });
  const lines = ["Begin Patch", ...headers.flat(), "End Patch"];
  return lines.map((line) => `*** ${line}`).join("\n");
}

/** A call that has ended, whether the model made it directly or from JavaScript. */
export function useInItem(item: HookEvent): ToolUse | undefined {
  switch (item.type) {
    case "CommandExecution":
      // The person's own commands, and input typed into a running one, pass no hook.
      return /user_shell|interaction/.test(`${item.source}`)
        ? undefined
        : shellUse(item.command, textIn(item, "cwd"));
    case "FileChange": {
      const command = patchOf(Object(item.changes));
      return { name: "apply_patch", input: { command } };
    }
    case "McpToolCall": {
      const name = `mcp__${item.server}__${item.tool}`;
      return { name, input: Object(item.arguments) };
    }
    default:
      return undefined;
  }
}

/** The commands that a script spells out. One that was refused has no other record. */
export function usesInScript(script: string): ToolUse[] {
  const textOf = (literal = "") =>
    textIn(objectIn(`{"":${literal}}`) ?? {}, "");
  return [...script.matchAll(LITERAL_COMMAND)].flatMap(([, cmd, rest = ""]) => {
    const workdir = /workdir"?:\s*("[^"]*")/.exec(rest)?.[1];
    const command = textOf(cmd);
    return command ? shellUse(command, textOf(workdir)) : [];
  });
}
