// Sends a harmless call through the hook exactly as the agent's settings file has it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { exchange } from "../../../adapters/agent/client/http.ts";
import {
  TEST_CALL_ANSWERED,
  TEST_CALL_FIELD,
} from "../../../adapters/agent/hooks/answer.ts";
import type {
  CodingAgent,
  Handler,
  Installer,
} from "../../../adapters/agent/hooks/coding-agent.ts";
import { objectIn } from "../../../src/input/json.ts";
import { messageOf } from "../../../src/refusal.ts";
import { shorten } from "../../../src/text/shorten.ts";
import { MINUTE } from "../../../src/time/duration.ts";

/** Long enough for the hook to start a stopped desk. */
const TIMEOUT_MS = 1.5 * MINUTE;

async function run(
  command: string,
  { projectVariable }: Installer,
  cwd: string,
  input: string,
) {
  const env = { ...process.env };
  if (projectVariable) env[projectVariable] = cwd;
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const hook = spawn("/bin/sh", ["-c", command], { cwd, env, signal });
  hook.stdin.on("error", () => {}).end(input);
  const [output, errors] = await Promise.all([
    text(hook.stdout),
    text(hook.stderr),
    once(hook, "close"),
  ]).finally(() => {
    hook.stdout.destroy();
    hook.stderr.destroy();
  });
  return output || errors;
}

async function post(
  { url, headers }: Extract<Handler, { url: string }>,
  body: object,
) {
  const request = { method: "POST", path: "", headers, body };
  const reply = await exchange({ url }, { ...request, timeoutMs: TIMEOUT_MS });
  if (reply.code < 300) return reply.text;
  return `The desk answered HTTP ${reply.code}: ${objectIn(reply.text)?.detail ?? "no reason given"}`;
}

/** Returns what went wrong, or undefined if the call reached a desk that accepts the hook's token. */
export async function probeHook(
  agent: CodingAgent,
  handler: Handler,
  cwd: string,
) {
  const installer = await agent.installer();
  const event = {
    ...agent.readFileEvent(join(cwd, "desk-doctor")),
    session_id: "desk-doctor",
    [TEST_CALL_FIELD]: true,
    cwd,
  };
  const input = JSON.stringify(event);
  const send = async () => {
    if (!("url" in handler)) return run(handler.command, installer, cwd, input);
    if (handler.startCommand)
      await run(handler.startCommand, installer, cwd, input);
    return post(handler, event);
  };
  const reply = await send().catch(messageOf);
  if (reply.includes(TEST_CALL_ANSWERED)) return undefined;
  const [line] = reply.replace(/^Decision Desk: /, "").split("\n");
  return shorten(
    line || "It gave no answer, and may be from an older copy of the package.",
    400,
  );
}
