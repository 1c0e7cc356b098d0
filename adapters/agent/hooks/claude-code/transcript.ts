// Claude Code stores each session under ~/.claude/projects as JSON Lines, with its subagents'
// sessions in files beside it. Calls are the `tool_use` blocks of the model's turns.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import type { Args } from "../../../../src/calls/call.ts";
import { isObject } from "../../../../src/input/json.ts";
import { Refusal } from "../../../../src/refusal.ts";
import { workspaceAt } from "../../workspace.ts";
import type { HookEvent, TranscriptReader } from "../coding-agent.ts";
import { textIn } from "../events.ts";
import { toolStep } from "./tool-call.ts";

/** A transcript may come from another machine, so the home folder is taken from its paths. */
const HOME =
  /^(?:\/(?:home|Users)\/[^/]+|\/root|\w:\\Users\\[^\\]+)(?=[/\\]|$)/;

const isWithin = (path: string, folder: string) =>
  path.startsWith(folder) && /^[/\\]?$/.test(path.charAt(folder.length));

function toolUsesIn({ type, message }: HookEvent): HookEvent[] {
  const blocks: unknown =
    type === "assistant" && isObject(message) && message.content;
  if (!Array.isArray(blocks)) return [];
  return blocks.filter((block) => block?.type === "tool_use");
}

export function transcriptReader(): TranscriptReader {
  /** The project roots of each session. A `cd` into a subfolder does not change the project. */
  const roots = new Map<string, string[]>();
  /** A resumed session repeats the calls of the one before it. */
  const seen = new Set<string>();

  function rootOf(session: string, cwd: string): string {
    const known = roots.get(session) ?? [];
    const around = known.find((root) => isWithin(cwd, root));
    if (around) return around;
    const root = existsSync(cwd) ? workspaceAt(cwd).root : cwd;
    roots.set(session, [...known, root]);
    return root;
  }

  return (entry, file) => {
    if (typeof entry.type !== "string") return undefined;
    const session = textIn(entry, "sessionId") ?? file;
    const cwd = textIn(entry, "cwd");
    const gitBranch = textIn(entry, "gitBranch");
    const branch = gitBranch === "HEAD" ? undefined : gitBranch;
    const home = HOME.exec(cwd ?? "")?.[0] ?? homedir();
    const workspace = cwd
      ? { root: rootOf(session, cwd), home, branch }
      : undefined;
    return toolUsesIn(entry).flatMap((use) => {
      const id = textIn(use, "id");
      if (id && seen.has(id)) return [];
      if (id) seen.add(id);
      if (!textIn(use, "name") || !isObject(use.input)) {
        throw new Refusal("invalid", "A tool_use lacks its name or input.");
      }
      const event = { tool_name: use.name, tool_input: use.input };
      const step = toolStep({ ...event, cwd: cwd ?? "." });
      const { connector, action, args } = step.call;
      const call = { connector, action, args: args as Args, workspace };
      const at = Date.parse(textIn(entry, "timestamp") ?? "") || undefined;
      return { call, session, at };
    });
  };
}
