import { execFile } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { failed, passed, warned } from "../../../../src/config/check.ts";
import { userFolder } from "../../../../src/config/user-folder.ts";
import { Refusal } from "../../../../src/refusal.ts";
import { MINUTE, SECOND } from "../../../../src/time/duration.ts";
import type { Gate, Installation, Place } from "../coding-agent.ts";
import { foldersUp, timeoutSeconds } from "../hooks-file.ts";

const PLUGIN = "plugins/decision-desk.js";
export const FILE = `.opencode/${PLUGIN}`;
const HEADER =
  "// Written by `desk hook opencode --install`, which replaces any change.\n";

export function userFile(): string {
  return join(dirname(userFolder("config")), "opencode", PLUGIN);
}

export function filesRead(place: Place): string[] {
  return [...foldersUp(place), homedir()].map((folder) => join(folder, FILE));
}

export function gatesIn(text: string): Gate[] {
  const literal = /^const COMMAND = (".*");\r?$/m.exec(text)?.[1];
  const isOurs = literal && text.includes(HEADER.trim());
  return isOurs ? [{ command: JSON.parse(literal) }] : [];
}

export function testEvent(folder: string) {
  return {
    hook_event_name: "tool.execute.before",
    tool_name: "read",
    tool_input: { filePath: join(folder, "desk-doctor") },
  };
}

export function withCopy(file: string, text: string, source: string): string {
  if (!withoutHook(file, text).trim()) return source;
  throw new Refusal(
    "conflict",
    `${file} is not the desk's. Rename it and try again; nothing was changed.`,
  );
}

export function withHook(
  file: string,
  text: string,
  command: string,
  waitMs: number,
): string {
  const plugin = readFileSync(new URL("plugin.js", import.meta.url), "utf8")
    .replace('Number("{timeout}")', `${timeoutSeconds(waitMs) * SECOND}`)
    .replace('"{command}"', () => JSON.stringify(command));
  return withCopy(file, text, HEADER + plugin);
}

export function withoutHook(_file: string, text: string): string {
  return text.includes(HEADER.trim()) ? "" : text;
}

export function switchesOff({ isUsers }: Installation): string[] {
  return [
    "OPENCODE_PURE",
    ...(isUsers ? [] : ["OPENCODE_DISABLE_PROJECT_CONFIG"]),
  ]
    .filter((name) => /^(1|true)$/i.test(process.env[name] ?? ""))
    .map((name) => `Nothing is gated until you unset ${name}.`);
}

export function stepsLeft(): string[] {
  return [
    "Restart opencode, which loads plugins only as it starts, and skips in silence one that fails. `desk doctor` tells whether this one loads.",
  ];
}

export async function examine(name: string, { file, isUsers }: Installation) {
  const folder = mkdtempSync(join(tmpdir(), "desk-"));
  const probe = join(folder, "loaded");
  const env = { ...process.env, DESK_PLUGIN_PROBE: probe };
  const error = await new Promise<{ code?: unknown } | null>((resolve) => {
    const options = { env, timeout: 2 * MINUTE };
    execFile("opencode", ["debug", "config"], options, resolve).stdin?.end();
  });
  const isLoaded = existsSync(probe);
  rmSync(folder, { recursive: true });
  if (isLoaded) return passed(name, `on, and loaded from ${file}`);
  if (error?.code === "ENOENT") {
    return warned(
      name,
      `in ${file}, but there is no opencode to ask whether it loads`,
      "Put opencode on the PATH, and run desk doctor again.",
    );
  }
  return failed(
    name,
    `opencode does not load ${file}, so nothing is gated`,
    `Run desk hook opencode --install${isUsers ? " --user" : ""}, and start opencode without --pure or OPENCODE_PURE.`,
  );
}
