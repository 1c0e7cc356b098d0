// Sends a harmless call through the hook exactly as the agent's settings file has it.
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
  { url, headers }: Extract<Gate, { url: string }>,
  body: object,
) {
  const request = { method: "POST", path: "", headers, body };
  const reply = await exchange({ url }, { ...request, timeoutMs: TIMEOUT_MS });
  if (reply.code < 300) return reply.text;
  return `The desk answered HTTP ${reply.code}: ${objectIn(reply.text)?.detail ?? "no reason given"}`;
}

/** Returns what went wrong, or undefined if the call reached a desk that accepts the hook's token. */
export async function probeHook(installer: Installer, gate: Gate, cwd: string) {
  const event = {
    ...installer.testEvent(cwd),
    session_id: "desk-doctor",
    [PROBE_FIELD]: true,
    cwd,
  };
  const input = JSON.stringify(event);
  const send = async () => {
    if (!("url" in gate)) return run(gate.command, installer, cwd, input);
    if (gate.starter) await run(gate.starter, installer, cwd, input);
    return post(gate, event);
  };
  const reply = await send().catch(messageOf);
  if (reply.includes(PROBE_ANSWERED)) return undefined;
  const [line] = reply.replace(/^Decision Desk: /, "").split("\n");
  return shorten(
    line || "It gave no answer, and may be from an older copy of the package.",
    400,
  );
}
