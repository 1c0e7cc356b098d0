import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Refusal } from "../../../../src/refusal.ts";
import { MINUTE } from "../../../../src/time/duration.ts";
import type { Endpoint } from "../coding-agent.ts";
import { parseSettings, timeoutSeconds, withHandlers } from "../hooks-file.ts";

export const FILE = ".claude/settings.local.json";
const FORMAT = {
  name: "claude-code",
  events: [
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "SessionStart",
    "PermissionDenied",
    "Stop",
    "SessionEnd",
  ],
};
const GATE = { onFailure: "block", statusMessage: "Asking Decision Desk" };
/** The first version that knows `onFailure`. */
const FAILS_CLOSED = "2.1.295";

export function userFile(): string {
  const folder = process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
  return resolve(folder, "settings.json");
}

/** The settings with `command` as the desk's only hook. */
export function withHook(
  file: string,
  text: string,
  command: string,
  waitMs: number,
): string {
  // A shell that cannot find the program exits 127, and the tool would run.
  const handler = {
    type: "command",
    command: `${command} || exit 2`,
    timeout: timeoutSeconds(waitMs),
  };
  // Exit code 2 would keep the turn from ending.
  const atEnd = { type: "command", command: `${command} || true`, timeout: 30 };
  return withHandlers(FORMAT, file, text, {
    PreToolUse: { ...handler, ...GATE },
    PostToolUse: handler,
    PostToolUseFailure: handler,
    SessionStart: handler,
    PermissionDenied: atEnd,
    Stop: atEnd,
    SessionEnd: atEnd,
  });
}

function whyHttpFailsOpen(): string | undefined {
  const { stdout } = spawnSync("claude", ["--version"], { timeout: MINUTE });
  const version = /\d+\.\d+\.\d+/.exec(`${stdout}`)?.[0];
  const isNew =
    version &&
    version.localeCompare(FAILS_CLOSED, "en", { numeric: true }) >= 0;
  if (isNew) return undefined;
  const found = version
    ? `This is ${version}`
    : "`claude --version` gave no version";
  return `Before ${FAILS_CLOSED}, Claude Code runs the tool when an HTTP hook fails. ${found}: upgrade it, or install without --http.`;
}

export function withHttpHook(
  file: string,
  text: string,
  { url, token }: Endpoint,
  waitMs: number,
): string {
  const fault = whyHttpFailsOpen();
  if (fault) throw new Refusal("invalid", fault);
  const headers = { Authorization: `Bearer ${token}` };
  const handler = { type: "http", url, headers, timeout: 30 };
  // SessionStart takes no HTTP hook.
  return withHandlers(FORMAT, file, text, {
    PreToolUse: { ...handler, timeout: timeoutSeconds(waitMs), ...GATE },
    PostToolUse: handler,
    PostToolUseFailure: handler,
    PermissionDenied: handler,
    Stop: handler,
    SessionEnd: handler,
  });
}

export function stepsLeft(file: string, text: string): string[] {
  const isOff = parseSettings({}, file, text).disableAllHooks;
  return [
    isOff &&
      `Nothing is gated until you take "disableAllHooks" out of ${file}.`,
    text.includes(`/v1/hooks/${FORMAT.name}`) && whyHttpFailsOpen(),
  ].filter((step) => typeof step === "string");
}

export function withoutHook(file: string, text: string): string {
  return withHandlers(FORMAT, file, text, {});
}
