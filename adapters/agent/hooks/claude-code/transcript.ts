// Claude Code keeps each session under ~/.claude/projects as JSON Lines, and its subagents'
// in files beside it. The model's turns hold its calls, as `tool_use` blocks.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import type { Args } from "../../../../src/calls/call.ts";
import { isObject } from "../../../../src/input/json.ts";
import { Refusal } from "../../../../src/refusal.ts";
import { workspaceAt } from "../../workspace.ts";
import type { HookEvent, PastCall, TranscriptReader } from "../coding-agent.ts";
import { textIn } from "../events.ts";
import { callOf } from "./tool-call.ts";

/** A transcript may come from another machine, so its own paths say whose it is. */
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
  /** The projects that each session has stood in. A `cd` below one stays in it. */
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
    const session_id = textIn(entry, "sessionId") ?? file;
    const cwd = textIn(entry, "cwd");
    const branch = textIn(entry, "gitBranch");
    const workspace = cwd && {
      root: rootOf(session_id, cwd),
      home: HOME.exec(cwd)?.[0] ?? homedir(),
      branch: branch === "HEAD" ? undefined : branch,
    };
    return toolUsesIn(entry).flatMap((use): PastCall[] => {
      const id = textIn(use, "id");
      if (id && seen.has(id)) return [];
      if (id) seen.add(id);
      if (!textIn(use, "name") || !isObject(use.input)) {
        throw new Refusal("invalid", "A tool_use lacks its name or input.");
      }
      const event = {
        tool_name: use.name,
        tool_input: use.input,
        cwd: cwd ?? ".",
      };
      const { connector, action, args } = callOf(event);
      return [
        {
          call: {
            connector,
            action,
            args: args as Args,
            workspace: workspace || undefined,
          },
          session: session_id,
          at: Date.parse(textIn(entry, "timestamp") ?? "") || undefined,
        },
      ];
    });
  };
}
