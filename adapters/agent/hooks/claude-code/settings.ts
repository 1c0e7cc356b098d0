import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Refusal } from "../../../../src/refusal.ts";
import { MINUTE } from "../../../../src/time/duration.ts";
import type { Endpoint, Gate, Installation, Place } from "../coding-agent.ts";
import {
  type Format,
  ownGates,
  settingsIn,
  textOf,
  timeoutSeconds,
  withHandlers,
  withHandlersOf,
} from "../hooks-file.ts";

export const FILE = ".claude/settings.local.json";
export const PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR";
/** No hook sees the inline shell commands of a skill or a slash command. */
export const SETTINGS = { disableSkillShellExecution: true };
const FORMAT: Format = {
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

/** It reads the main checkout's local file in every worktree and subfolder. Later files win. */
export function filesRead({ folder, top = folder, main = top }: Place) {
  const shared = join(folder, ".claude/settings.json");
  return [...new Set([shared, join(folder, FILE), join(main, FILE)])];
}

function managedFiles(): string[] {
  const folder =
    process.env.CLAUDE_CODE_MANAGED_SETTINGS_PATH ||
    (process.platform === "darwin"
      ? "/Library/Application Support/ClaudeCode"
      : "/etc/claude-code");
  const parts = join(folder, "managed-settings.d");
  const names = existsSync(parts) ? readdirSync(parts).sort() : [];
  return [
    join(folder, "managed-settings.json"),
    ...names
      .filter((name) => name.endsWith(".json"))
      .map((name) => join(parts, name)),
  ];
}

export function testEvent(folder: string) {
  const tool_input = { file_path: join(folder, "desk-doctor") };
  return { hook_event_name: "PreToolUse", tool_name: "Read", tool_input };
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
  { url, token, command }: Endpoint,
  waitMs: number,
): string {
  const fault = whyHttpFailsOpen();
  if (fault) throw new Refusal("invalid", fault);
  const headers = { Authorization: `Bearer ${token}` };
  const handler = { type: "http", url, headers, timeout: 30 };
  const atStart = { type: "command", command: `${command} || exit 2` };
  return withHandlers(FORMAT, file, text, {
    // SessionStart takes no HTTP hook.
    ...(command && { SessionStart: atStart }),
    PreToolUse: { ...handler, timeout: timeoutSeconds(waitMs), ...GATE },
    PostToolUse: handler,
    PostToolUseFailure: handler,
    PermissionDenied: handler,
    Stop: handler,
    SessionEnd: handler,
  });
}

/** The value of a setting that wins among these files, and the file that has it. */
function inForce(key: string, files: string[]) {
  return files
    .map((file) => ({ key, file, value: settingsIn(textOf(file))[key] }))
    .findLast(({ value }) => value !== undefined);
}

export function switchesOff(hook: Installation, place: Place): string[] {
  const managed = managedFiles();
  const files = [userFile(), ...filesRead(place), ...managed];
  const steps = [
    inForce("disableAllHooks", files),
    inForce("allowManagedHooksOnly", managed),
    inForce("strictPluginOnlyCustomization", managed),
  ].flatMap((setting) => {
    const values = [setting?.value].flat();
    if (!setting || !(values.includes(true) || values.includes("hooks")))
      return [];
    return `Nothing is gated until you take "${setting.key}" out of ${setting.file}.`;
  });
  const skills = inForce("disableSkillShellExecution", files);
  if (skills?.value === true) return steps;
  return [
    ...steps,
    `A skill's inline commands are not gated until you set "disableSkillShellExecution": true in ${skills?.file ?? hook.file}, as installing the hook does.`,
  ];
}

export function stepsLeft({ gate }: Installation): string[] {
  const fault = "url" in gate && whyHttpFailsOpen();
  return fault ? [fault] : [];
}

export function gatesIn(text: string): Gate[] {
  const [first] = ownGates({ ...FORMAT, events: ["SessionStart"] }, text);
  const starter = first && "command" in first ? first.command : undefined;
  return ownGates(FORMAT, text).map((gate) =>
    "url" in gate ? { ...gate, starter } : gate,
  );
}

export function withCopy(file: string, text: string, source: string): string {
  return withHandlersOf(FORMAT, file, text, source);
}

export function withoutHook(file: string, text: string): string {
  return withHandlers(FORMAT, file, text, {});
}
