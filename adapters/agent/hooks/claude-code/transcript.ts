// Claude Code stores each session under ~/.claude/projects as JSON Lines, with its subagents'
// sessions in files beside it. Calls are the `tool_use` blocks of the model's turns.
import { isObject } from "../../../../src/input/json.ts";
import type { HookEvent } from "../coding-agent.ts";
import { textIn } from "../events.ts";
import type { TranscriptReader } from "../session.ts";

function toolUsesIn({ type, message }: HookEvent): HookEvent[] {
  const blocks: unknown =
    type === "assistant" && isObject(message) && message.content;
  if (!Array.isArray(blocks)) return [];
  return blocks.filter((block) => block?.type === "tool_use");
}

export function transcriptReader(): TranscriptReader {
  /** A resumed session repeats the calls of the one before it. */
  const seen = new Set<string>();

  function callsIn(entry: HookEvent, file: string) {
    if (typeof entry.type !== "string") return undefined;
    const session = textIn(entry, "sessionId") ?? file;
    const cwd = textIn(entry, "cwd");
    const gitBranch = textIn(entry, "gitBranch");
    const branch = gitBranch === "HEAD" ? undefined : gitBranch;
    const at = Date.parse(textIn(entry, "timestamp") ?? "") || undefined;
    return toolUsesIn(entry).flatMap((use) => {
      const id = textIn(use, "id");
      if (id && seen.has(id)) return [];
      if (id) seen.add(id);
      const event = {
        hook_event_name: "PreToolUse",
        tool_name: use.name,
        tool_input: use.input,
        cwd: cwd ?? ".",
      };
      return { event, session, at, cwd, branch };
    });
  }
  return { callsIn };
}
