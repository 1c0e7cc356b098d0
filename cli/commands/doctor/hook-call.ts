// Sends a harmless call through the very hook that a settings file has.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { exchange } from "../../../adapters/agent/client/connection.ts";
import type {
  Gate,
  Installer,
} from "../../../adapters/agent/hooks/coding-agent.ts";
import {
  PROBE_ANSWERED,
  PROBE_FIELD,
} from "../../../adapters/agent/hooks/probe.ts";
import { objectIn } from "../../../src/input/json.ts";
import { messageOf } from "../../../src/refusal.ts";
import { shorten } from "../../../src/text/shorten.ts";
import { MINUTE } from "../../../src/time/duration.ts";

/** Long enough for the hook to start a stopped desk. */
const TIMEOUT_MS = 1.5 * MINUTE;

async function run(
  command: string,
  { PROJECT_VARIABLE }: Installer,
  cwd: string,
  input: string,
) {
  const env = { ...process.env };
  if (PROJECT_VARIABLE) env[PROJECT_VARIABLE] = cwd;
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const hook = spawn("/bin/sh", ["-c", command], { cwd, env, signal });
  hook.stdin.on("error", () => {}).end(input);
  const [output, fault] = await Promise.all([
    text(hook.stdout),
    text(hook.stderr),
    once(hook, "close"),
  ]).finally(() => {
    hook.stdout.destroy();
    hook.stderr.destroy();
  });
  return output || fault;
}

async function post(
  { url, headers }: Extract<Gate, { url: string }>,
  body: object,
) {
  const request = { method: "POST", path: "", headers, body };
  const reply = await exchange({ url }, { ...request, timeoutMs: TIMEOUT_MS });
  if (reply.code < 300) return reply.text;
  return `The desk answered HTTP ${reply.code}: ${objectIn(reply.text)?.detail ?? "no reason given"}`;
}

/** What went wrong, if the call did not reach a desk that takes the hook's token. */
export async function faultOfCall(
  installer: Installer,
  gate: Gate,
  cwd: string,
) {
  const event = installer.testEvent(cwd);
  const marked = { ...event, session_id: "desk-doctor", [PROBE_FIELD]: true };
  const input = JSON.stringify({ ...marked, cwd });
  const send = async () => {
    if (!("url" in gate)) return run(gate.command, installer, cwd, input);
    if (gate.starter) await run(gate.starter, installer, cwd, input);
    return post(gate, { ...marked, cwd });
  };
  const reply = await send().catch(messageOf);
  if (reply.includes(PROBE_ANSWERED)) return undefined;
  const [line] = reply.replace(/^Decision Desk: /, "").split("\n");
  return shorten(
    line || "It gave no answer, and may be from an older copy of the package.",
    400,
  );
}
