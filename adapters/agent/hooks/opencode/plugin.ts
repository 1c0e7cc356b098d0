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
    part?: ToolUse & {
      state?: { status: string; error?: string };
      type?: string;
      text?: string;
      time?: { end?: number };
    };
    /** These four are for a permission prompt. */
    id?: string;
    tool?: { callID: string };
    requestID?: string;
    reply?: string;
    questions?: { question: string }[];
  };
}

/** The part of opencode's SDK that the plugin uses. */
interface Client {
  session: {
    get(request: object): Promise<{ data?: { parentID?: string } }>;
    promptAsync(request: object): Promise<unknown>;
  };
  postSessionIdPermissionsPermissionId(request: object): Promise<unknown>;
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

async function runHook(
  event: object,
  signal?: AbortSignal,
  timeout = TIMEOUT_MS,
) {
  const options = { signal, timeout };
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

/** For the events that no call depends on. They have no time limit, and their failure stops nothing. */
const tellHook = (event: object, signal?: AbortSignal) =>
  runHook(event, signal, 0).catch(() => undefined);

/** Tells the desk what each session does, and passes on what the desk has for it. */
function sessionsOf(client: Client, cwd: string) {
  const briefings = new Map<string, string | undefined>();
  const lastWords = new Map<string, string>();
  const isSubagent = async (id: string) =>
    Boolean((await client.session.get({ path: { id } })).data?.parentID);
  const report = async (name: string, id: string, message?: string) =>
    (await isSubagent(id))
      ? undefined
      : tellHook({
          hook_event_name: name,
          session_id: id,
          cwd,
          last_assistant_message: message,
        });

  return {
    briefings,
    lastWords,
    report,
    /** Returns the news to add to a prompt. */
    async prompted(id: string) {
      lastWords.delete(id);
      if (briefings.has(id)) return (await report("chat.message", id))?.text;
      briefings.set(id, (await report("session.started", id))?.text);
      return undefined;
    },
    async listen(id: string) {
      const text = (await report("session.idle", id, lastWords.get(id)))?.text;
      const body = { parts: [{ type: "text", text }] };
      if (text) await client.session.promptAsync({ path: { id }, body });
    },
  };
}

export const DecisionDesk = async ({
  directory,
  client,
}: {
  directory: string;
  client: Client;
}) => {
  // `desk doctor` looks for this file to learn that the plugin was loaded.
  const marker = process.env.DESK_PLUGIN_PROBE;
  if (marker) writeFileSync(marker, "loaded");

  let settings: Settings = {};
  const waiting = new Map<AbortController, string>();
  /** Each session's latest message from the user. */
  const prompts = new Map<string, string>();
  /** The released calls by id, each with the hook's reply. */
  const running = new Map<string, Reply | undefined>();
  /** The event before each of those calls, by the call's id and by the ids of its prompts. */
  const asked = new Map<string, object>();
  const sessions = sessionsOf(client, directory);

  const eventOf = (name: string, { tool, sessionID, callID }: ToolUse) => ({
    hook_event_name: name,
    session_id: sessionID,
    tool_use_id: callID,
    tool_name: tool,
    cwd: directory,
  });

  async function report(use: ToolUse, error?: string, output?: string) {
    asked.delete(use.callID);
    if (!running.delete(use.callID)) return undefined;
    const event = { ...eventOf("tool.execute.after", use), error, output };
    // Ignore a failure to report, or a call that ran would look failed.
    return runHook(event).catch(() => undefined);
  }

  /** opencode shows its prompt meanwhile, and the first answer wins. */
  async function answerPrompt({
    id = "",
    sessionID,
    tool,
  }: BusEvent["properties"]) {
    const event = asked.get(tool?.callID ?? "");
    if (!event) return;
    asked.set(id, event);
    const reply = await tellHook({
      ...event,
      hook_event_name: "permission.asked",
    });
    if (!reply || !asked.delete(id)) return;
    await client.postSessionIdPermissionsPermissionId({
      path: { id: sessionID, permissionID: id },
      body: { response: reply.type === "allow" ? "once" : "reject" },
    });
  }

  async function passOnAnswer({
    requestID = "",
    reply,
  }: BusEvent["properties"]) {
    const event = asked.get(requestID);
    if (asked.delete(requestID))
      await tellHook({
        ...event,
        hook_event_name: "permission.replied",
        reply,
      });
  }

  return {
    async "chat.message"(
      { sessionID }: { sessionID: string },
      { parts }: { parts: { type: string; text?: string }[] },
    ) {
      const news = await sessions.prompted(sessionID);
      const part = parts.find(({ type }) => type === "text");
      if (part?.text && !part.text.startsWith("Decision Desk:"))
        prompts.set(sessionID, part.text);
      if (news && part) part.text = `${part.text}\n\n${news}`;
    },

    async "experimental.chat.system.transform"(
      { sessionID = "" },
      { system }: { system: string[] },
    ) {
      const briefing = sessions.briefings.get(sessionID);
      if (briefing) system.push(briefing);
    },

    async config(given: Settings) {
      settings = given;
      const runner = runnerAsShell(given);
      if (runner) given.shell = runner;
    },

    async "tool.execute.before"(use: ToolUse, { args }: { args: object }) {
      const event = {
        ...eventOf("tool.execute.before", use),
        tool_input: { ...args },
        prompt: prompts.get(use.sessionID),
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
      asked.set(use.callID, event);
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
      // A message from the model has a time, and the person's has none.
      if (part?.type === "text" && part.time?.end)
        sessions.lastWords.set(part.sessionID, part.text ?? "");
      const id = properties?.sessionID ?? "";
      // These wait for a person, so opencode must not wait for them.
      const ignore = () => {};
      if (type === "permission.asked") answerPrompt(properties).catch(ignore);
      if (type === "permission.replied") passOnAnswer(properties).catch(ignore);
      if (type === "question.asked") {
        const text = properties.questions
          ?.map((one) => one.question)
          .join("\n");
        sessions.report(type, id, text).catch(ignore);
      }
      if (type !== "session.idle") return;
      sessions.listen(id).catch(ignore);
      // The turn was interrupted. Stopping a waiting hook makes it withdraw its hold.
      for (const [stop, session] of waiting) {
        if (session === properties.sessionID) stop.abort();
      }
    },
  };
};
