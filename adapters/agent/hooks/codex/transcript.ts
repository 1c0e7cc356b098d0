// Codex stores each session under ~/.codex/sessions as JSON Lines, each with a `type` and a `payload`.
import { posix } from "node:path";
import { isObject } from "../../../../src/input/json.ts";
import type { HookEvent } from "../coding-agent.ts";
import { textIn } from "../events.ts";
import type { TranscriptReader } from "../session.ts";
import {
  type ToolUse,
  useInItem,
  useInResponse,
  usesInScript,
} from "./past-tools.ts";

interface Session {
  id: string;
  cwd?: string;
  branch?: string;
  /** The commands that were counted from a script's text, and have not ended yet. */
  counted: unknown[];
}

export function transcriptReader(): TranscriptReader {
  const sessions = new Map<string, Session>();
  /** A direct call is recorded again as it ends, and a forked session repeats the calls of its parent. */
  const seen = new Set<string>();

  function usesIn(payload: HookEvent, session: Session): ToolUse[] {
    const hasEnded = payload.type === "item_completed";
    const item = hasEnded ? Object(payload.item) : payload;
    const isScript = item.type === "custom_tool_call" && item.name === "exec";
    const use = hasEnded ? useInItem(item) : useInResponse(item);
    const id = textIn(item, "call_id") ?? textIn(item, "id");
    if ((!use && !isScript) || (id && seen.has(id))) return [];
    if (id) seen.add(id);
    if (!use) {
      const uses = usesInScript(`${item.input}`);
      session.counted.push(...uses.map(({ input }) => input?.command));
      return uses;
    }
    const at = hasEnded ? session.counted.indexOf(use.input?.command) : -1;
    if (at >= 0) session.counted.splice(at, 1);
    return at < 0 ? [use] : [];
  }

  function callsIn(entry: HookEvent, file: string) {
    const { type, payload } = entry;
    if (typeof type !== "string" || !isObject(payload)) return undefined;
    const session = sessions.get(file) ?? { id: file, counted: [] };
    sessions.set(file, session);
    if (type === "session_meta") {
      session.id =
        textIn(payload, "session_id") ?? textIn(payload, "id") ?? file;
      session.branch = textIn(Object(payload.git), "branch");
    }
    if (type === "session_meta" || type === "turn_context")
      session.cwd = textIn(payload, "cwd") ?? session.cwd;
    const { id, cwd, branch } = session;
    const at = Date.parse(textIn(entry, "timestamp") ?? "") || undefined;
    return usesIn(payload, session).map(({ name, input, workdir = "." }) => {
      const event = {
        hook_event_name: "PreToolUse",
        tool_name: name,
        tool_input: input,
        cwd: posix.isAbsolute(workdir)
          ? workdir
          : posix.join(cwd ?? ".", workdir),
      };
      return { event, session: id, at, cwd, branch };
    });
  }
  return { callsIn };
}
