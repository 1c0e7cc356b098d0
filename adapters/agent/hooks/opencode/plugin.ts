// Copied, as compiled, into opencode's plugins. One that fails to load is skipped in silence, so this
// imports nothing of the desk's, and leaves all that can fail to the hook, which it starts for each call.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import type { Reply } from "../coding-agent.ts";

const COMMAND = "{command}";
const TIMEOUT_MS = Number("{timeout}");

interface Use {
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
    part?: Use & { state?: { status: string; error?: string } };
  };
}

function runHook(event: object, signal?: AbortSignal) {
  return new Promise<Reply | undefined>((resolve, reject) => {
    const hook = spawn("/bin/sh", ["-c", `exec ${COMMAND}`], {
      signal,
      timeout: TIMEOUT_MS,
    });
    let output = "";
    let fault = "";
    hook.stdout.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
    hook.stderr.setEncoding("utf8").on("data", (text) => {
      fault += text;
    });
    hook.stdin.on("error", () => {}).end(JSON.stringify(event));
    hook.on("error", reject).on("close", (code) => {
      try {
        if (code !== 0)
          throw new Error(fault.trim() || "Decision Desk: the hook failed.");
        resolve(output ? JSON.parse(output) : undefined);
      } catch (error) {
        reject(error);
      }
    });
  });
}

export const DecisionDesk = async ({ directory }: { directory: string }) => {
  // How `desk doctor` learns that this was loaded.
  const probe = process.env.DESK_PLUGIN_PROBE;
  if (probe) writeFileSync(probe, "loaded");

  let settings: { mcp?: object } = {};
  const waiting = new Map<AbortController, string>();
  /** The calls that were let through, each with any words about an edit. */
  const running = new Map<string, string | undefined>();

  const eventOf = (name: string, { tool, sessionID, callID }: Use) => ({
    hook_event_name: name,
    session_id: sessionID,
    tool_use_id: callID,
    tool_name: tool,
    cwd: directory,
  });

  async function report(use: Use, error?: string) {
    if (!running.delete(use.callID)) return;
    // A call that ran must not look as if it had failed.
    await runHook({ ...eventOf("tool.execute.after", use), error }).catch(
      () => {},
    );
  }

  return {
    async config(given: typeof settings) {
      settings = given;
    },

    async "tool.execute.before"(use: Use, { args }: { args: object }) {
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
      // In place: opencode ignores a new object.
      Object.assign(args, reply?.input);
      running.set(use.callID, reply?.input && reply.text);
    },

    async "tool.execute.after"(use: Use, result: Result = {}) {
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
      // The turn was interrupted, so each hook withdraws its hold.
      for (const [stop, session] of waiting) {
        if (session === properties.sessionID) stop.abort();
      }
    },
  };
};
