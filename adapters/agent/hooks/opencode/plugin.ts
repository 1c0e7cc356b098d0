// The installer copies this file, compiled, into opencode's plugins. opencode silently skips a plugin
// that fails to load, so this imports none of the desk's code and starts the hook for each call.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import type { Reply } from "../coding-agent.ts";

const COMMAND = "{command}";
const SHELLS = "{shells}";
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

interface Settings {
  mcp?: object;
  shell?: string;
}

/** The sandbox's runner under the name of the user's shell, which opencode tells the model. */
function runnerAsShell({ shell = process.env.SHELL || "bash" }: Settings) {
  const file = `${SHELLS}/${shell.slice(shell.lastIndexOf("/") + 1)}`;
  return existsSync(file) ? file : undefined;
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

function errorIn({ isError, metadata }: Result): string | undefined {
  if (isError) return "The tool gave an error.";
  if (metadata?.exit === null) return "The command was stopped.";
  return metadata?.exit ? `Exit code ${metadata.exit}` : undefined;
}

export const DecisionDesk = async ({ directory }: { directory: string }) => {
  // `desk doctor` looks for this file to learn that the plugin was loaded.
  const marker = process.env.DESK_PLUGIN_PROBE;
  if (marker) writeFileSync(marker, "loaded");

  let settings: Settings = {};
  const waiting = new Map<AbortController, string>();
  /** The released calls by id, each with the hook's reply. */
  const running = new Map<string, Reply | undefined>();

  const eventOf = (name: string, { tool, sessionID, callID }: ToolUse) => ({
    hook_event_name: name,
    session_id: sessionID,
    tool_use_id: callID,
    tool_name: tool,
    cwd: directory,
  });

  async function report(use: ToolUse, error?: string, output?: string) {
    if (!running.delete(use.callID)) return undefined;
    const event = { ...eventOf("tool.execute.after", use), error, output };
    // Ignore a failure to report, or a call that ran would look failed.
    return runHook(event).catch(() => undefined);
  }

  return {
    async config(given: Settings) {
      settings = given;
      const runner = runnerAsShell(given);
      if (runner) given.shell = runner;
    },

    async "tool.execute.before"(use: ToolUse, { args }: { args: object }) {
      const event = {
        ...eventOf("tool.execute.before", use),
        tool_input: args,
        shell: settings.shell,
        mcp_servers: Object.keys(settings.mcp ?? {}),
      };
      const stop = new AbortController();
      waiting.set(stop, use.sessionID);
      const reply = await runHook(event, stop.signal).finally(() =>
        waiting.delete(stop),
      );
      if (reply && reply.type !== "allow" && reply.type !== "pass")
        throw new Error(reply.text);
      // opencode ignores a new object, so the arguments are changed in place.
      Object.assign(args, reply?.confined ?? reply?.input);
      running.set(use.callID, reply);
    },

    async "shell.env"({ callID = "" }, { env }: { env: NodeJS.ProcessEnv }) {
      const ticket = running.get(callID)?.ticket;
      if (ticket) env.DESK_TICKET = ticket;
    },

    async "tool.execute.after"(use: ToolUse, result: Result = {}) {
      const note = running.get(use.callID)?.note;
      const output = use.tool === "bash" ? result.output : undefined;
      const advice = await report(use, errorIn(result), output);
      for (const text of [note, advice?.text]) {
        if (text && result.content) result.content.push({ type: "text", text });
        else if (text) result.output = `${result.output ?? ""}\n\n${text}`;
      }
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
