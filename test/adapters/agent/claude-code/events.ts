import { launchDesk } from "../bin.ts";

let uses = 0;

export function toolEvent(tool_name, tool_input, more = {}) {
  return {
    hook_event_name: "PreToolUse",
    session_id: "session-1",
    transcript_path: "/home/dev/.claude/projects/shop/session-1.jsonl",
    cwd: "/home/dev/shop",
    permission_mode: "default",
    tool_use_id: `toolu_${++uses}`,
    tool_name,
    tool_input,
    ...more,
  };
}

export const bash = (command, more) => toolEvent("Bash", { command, ...more });

export const SESSION_START = {
  hook_event_name: "SessionStart",
  session_id: "session-2",
  cwd: "/home/dev/shop",
  source: "startup",
};

export async function hook(event, env, flags = [], cwd = undefined) {
  const input = typeof event === "string" ? event : JSON.stringify(event);
  const run = launchDesk(["hook", "claude-code", ...flags], {
    env,
    input,
    cwd,
  });
  const ending = await run.ended;
  const output = ending.stdout && JSON.parse(ending.stdout).hookSpecificOutput;
  return {
    ...ending,
    output,
    decision: output.permissionDecision,
    reason: output.permissionDecisionReason,
  };
}
