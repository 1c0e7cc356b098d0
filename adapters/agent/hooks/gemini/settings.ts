import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { SECOND } from "../../../../src/time/duration.ts";
import {
  parseSettings,
  refusingAloud,
  timeoutSeconds,
  withHandlers,
} from "../hooks-file.ts";

export const FILE = ".gemini/settings.json";
const FORMAT = {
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

export function withoutHook(file: string, text: string): string {
  return withHandlers(FORMAT, file, text, {});
}

function read(file: string): Record<string, unknown> {
  const text = existsSync(file)
    ? new TextDecoder().decode(readFileSync(file))
    : "";
  return text.trim() ? parseSettings(FORMAT, file, text) : {};
}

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

function switchesOff(file: string): boolean {
  const { hooksConfig }: Settings = read(file);
  return (
    hooksConfig?.enabled === false ||
    Boolean(hooksConfig?.disabled?.includes(NAME))
  );
}

export function stepsLeft(
  _file: string,
  _text: string,
  isUsers?: boolean,
): string[] {
  const steps = [...new Set([resolve(FILE), userFile()])]
    .filter(switchesOff)
    .map(
      (file) =>
        `Nothing is gated while "hooksConfig" in ${file} switches the hook off.`,
    );
  if (isUsers || isTrusted(process.cwd())) return steps;
  return [
    ...steps,
    "Nothing is gated yet: Gemini CLI skips a project's hooks until you trust its folder, even with --skip-trust. Start `gemini` here and trust it, or install with --user.",
  ];
}
