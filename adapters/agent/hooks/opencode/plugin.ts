// The installer copies this file, compiled, into opencode's plugins. opencode silently skips a plugin
// that fails to load, so this imports none of the desk's code and starts the hook for each call.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import type { Reply } from "../coding-agent.ts";

const COMMAND = "{command}";
const TIMEOUT_MS = Number("{timeout}");

interface ToolUse {
  tool: string;
  sessionID: string;
  callID: string;
}

interface Result {
  output?: string;
  content?: object[];
  isError?: boolean;
  metadata?: { exit?: number | null };
}

interface BusEvent {
  type: string;
  properties: {
    sessionID?: string;
    part?: ToolUse & { state?: { status: string; error?: string } };
  };
}

async function runHook(event: object, signal?: AbortSignal) {
  const options = { signal, timeout: TIMEOUT_MS };
  const hook = spawn("/bin/sh", ["-c", `exec ${COMMAND}`], options);
  let output = "";
  let errors = "";
  hook.stdout.setEncoding("utf8").on("data", (text) => {
    output += text;
  });
  hook.stderr.setEncoding("utf8").on("data", (text) => {
    errors += text;
  });
  hook.stdin.on("error", () => {}).end(JSON.stringify(event));
  const [code] = await once(hook, "close");
  if (code !== 0)
    throw new Error(errors.trim() || "Decision Desk: the hook failed.");
  return output ? (JSON.parse(output) as Reply) : undefined;
}

export const DecisionDesk = async ({ directory }: { directory: string }) => {
  // `desk doctor` looks for this file to learn that the plugin was loaded.
  const marker = process.env.DESK_PLUGIN_PROBE;
  if (marker) writeFileSync(marker, "loaded");

  let settings: { mcp?: object } = {};
  const waiting = new Map<AbortController, string>();
  /** The released calls by id, each with the text that tells the model of an approver's edit or note, if any. */
  const running = new Map<string, string | undefined>();

  const eventOf = (name: string, { tool, sessionID, callID }: ToolUse) => ({
    hook_event_name: name,
    session_id: sessionID,
    tool_use_id: callID,
    tool_name: tool,
    cwd: directory,
  });

  async function report(use: ToolUse, error?: string) {
    if (!running.delete(use.callID)) return;
    // Ignore a failure to report, or a call that ran would look failed.
    await runHook({ ...eventOf("tool.execute.after", use), error }).catch(
      () => {},
    );
  }

  return {
    async config(given: typeof settings) {
      settings = given;
    },

    async "tool.execute.before"(use: ToolUse, { args }: { args: object }) {
      const event = {
        ...eventOf("tool.execute.before", use),
        tool_input: args,
        mcp_servers: Object.keys(settings.mcp ?? {}),
      };
      const stop = new AbortController();
      waiting.set(stop, use.sessionID);
      const reply = await runHook(event, stop.signal).finally(() =>
        waiting.delete(stop),
      );
      if (reply && reply.type !== "allow") throw new Error(reply.text);
      // opencode ignores a new object, so the arguments are changed in place.
      Object.assign(args, reply?.input);
      running.set(use.callID, reply?.note);
    },

    async "tool.execute.after"(use: ToolUse, result: Result = {}) {
      const text = running.get(use.callID);
      if (text && result.content) result.content.push({ type: "text", text });
      else if (text) result.output = `${result.output ?? ""}\n\n${text}`;
      const exit = result.metadata?.exit;
      if (result.isError) await report(use, "The tool gave an error.");
      else if (exit === null) await report(use, "The command was stopped.");
      else await report(use, exit ? `Exit code ${exit}` : undefined);
    },

    async event({ event: { type, properties } }: { event: BusEvent }) {
      const part = properties?.part;
      if (part?.state?.status === "error") {
        await report(part, part.state.error || "The tool gave an error.");
      }
      if (type !== "session.idle") return;
      // The turn was interrupted. Stopping a waiting hook makes it withdraw its hold.
      for (const [stop, session] of waiting) {
        if (session === properties.sessionID) stop.abort();
      }
    },
  };
};
