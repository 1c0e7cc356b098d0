import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { SECOND } from "../../../../src/time/duration.ts";
import type { Installation, Place } from "../coding-agent.ts";
import {
  type Format,
  ownGates,
  refusingAloud,
  settingsIn,
  textOf,
  timeoutSeconds,
  withHandlers,
  withHandlersOf,
} from "../hooks-file.ts";

export const FILE = ".gemini/settings.json";
export const PROJECT_VARIABLE = "GEMINI_PROJECT_DIR";
const FORMAT: Format = {
  name: "gemini",
  events: ["BeforeTool", "AfterTool", "AfterAgent", "SessionStart"],
  hasComments: true,
};
/** What Gemini lists the hooks as, and switches them off by. */
const NAME = "decision-desk";

interface Settings {
  hooksConfig?: { enabled?: boolean; disabled?: string[] };
  security?: { folderTrust?: { enabled?: boolean } };
}

export function userFile(): string {
  return resolve(process.env.GEMINI_CLI_HOME || homedir(), FILE);
}

/** It looks in no folder above the one that it is started in. */
export const filesRead = ({ folder }: Place) => [join(folder, FILE)];

export function testEvent() {
  const tool_input = { file_path: "desk-doctor" };
  return { hook_event_name: "BeforeTool", tool_name: "read_file", tool_input };
}

export function withHook(
  file: string,
  text: string,
  command: string,
  waitMs: number,
): string {
  const handler = {
    name: NAME,
    type: "command",
    command: `${command} || true`,
  };
  return withHandlers(FORMAT, file, text, {
    // Gemini runs the tool when a hook times out, so the hook's own deadline must come first.
    BeforeTool: {
      ...handler,
      command: refusingAloud(command),
      timeout: timeoutSeconds(waitMs) * SECOND,
    },
    AfterTool: handler,
    AfterAgent: handler,
    SessionStart: handler,
  });
}

export const gatesIn = (text: string) => ownGates(FORMAT, text);

export function withCopy(file: string, text: string, source: string): string {
  return withHandlersOf(FORMAT, file, text, source);
}

export function withoutHook(file: string, text: string): string {
  return withHandlers(FORMAT, file, text, {});
}

const read = (file: string) => settingsIn(textOf(file));

/** The rule for the longest path around the folder decides. */
function isTrusted(folder: string): boolean {
  const settings: Settings = read(userFile());
  if (settings.security?.folderTrust?.enabled === false) return true;
  const file =
    process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH ||
    join(dirname(userFile()), "trustedFolders.json");
  const [rule] = Object.entries(read(file))
    .filter(([path, level]) => {
      const top = level === "TRUST_PARENT" ? dirname(path) : path;
      return join(folder, sep).startsWith(join(top, sep));
    })
    .sort(([a], [b]) => b.length - a.length);
  return rule?.[1] === "TRUST_FOLDER" || rule?.[1] === "TRUST_PARENT";
}

/** Later files win, but their lists of disabled hooks add up. */
function settingsFiles(place: Place): string[] {
  const { env, platform } = process;
  const system =
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ||
    (platform === "darwin"
      ? "/Library/Application Support/GeminiCli/settings.json"
      : "/etc/gemini-cli/settings.json");
  const defaults =
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH ||
    join(dirname(system), "system-defaults.json");
  return [defaults, userFile(), ...filesRead(place), system];
}

export function switchesOff(_hook: Installation, place: Place): string[] {
  const all = settingsFiles(place).map((file) => {
    const { hooksConfig }: Settings = read(file);
    return { ...hooksConfig, file };
  });
  const decisive = all.findLast(({ enabled }) => enabled !== undefined);
  return all
    .filter(
      (one) =>
        (one === decisive && !one.enabled) ||
        [one.disabled].flat().includes(NAME),
    )
    .map(
      ({ file }) =>
        `Nothing is gated while "hooksConfig" in ${file} switches the hook off.`,
    );
}

export function stepsLeft({ isUsers }: Installation, { folder }: Place) {
  if (isUsers || isTrusted(folder)) return [];
  return [
    "Nothing is gated yet: Gemini CLI skips a project's hooks until you trust its folder, even with --skip-trust. Start `gemini` here and trust it, or install with --user.",
  ];
}
