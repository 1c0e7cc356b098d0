import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { textOrEmpty } from "../../../../src/input/text-file.ts";
import { SECOND } from "../../../../src/time/duration.ts";
import { shellLine } from "../../shell-words.ts";
import type { Installer, Place } from "../coding-agent.ts";
import {
  type HooksFormat,
  hooksFileEditor,
  refusingOnFailure,
  settingsIn,
} from "../hooks-file.ts";

const projectFile = ".gemini/settings.json";
/** The name under which Gemini lists the hooks, and by which a user can disable them. */
const name = "decision-desk";

const FORMAT: HooksFormat = {
  name: "gemini",
  allowsComments: true,
  handlers(command, timeoutSeconds) {
    const lenient = { name, type: "command", command: `${command} || true` };
    const timeout = timeoutSeconds * SECOND;
    return {
      BeforeTool: { ...lenient, command: refusingOnFailure(command), timeout },
      AfterTool: lenient,
      AfterAgent: lenient,
      SessionStart: lenient,
      BeforeAgent: lenient,
      Notification: lenient,
      SessionEnd: lenient,
    };
  },
};

interface Settings {
  hooksConfig?: { enabled?: boolean; disabled?: string[] };
  security?: { folderTrust?: { enabled?: boolean } };
}

const userFile = () =>
  resolve(process.env.GEMINI_CLI_HOME || homedir(), projectFile);

/** Gemini does not look in the parents of the folder that it is started in. */
const filesRead = ({ folder }: Place) => [join(folder, projectFile)];

const read = (file: string) => settingsIn(textOrEmpty(file));

/** The rule with the longest path that contains the folder decides. */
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

/**
 * Gemini judges the whole line, and then each command in it. The rule for the whole line must not apply
 * under `yolo`, where it would take the place of the mode's own rule and refuse every redirect.
 */
function runnerRule(runner: string) {
  const start = JSON.stringify(shellLine([runner, "run"])).slice(1, -1);
  const pattern = `(?:${start.replace(/[^\w /-]/g, "\\$&")} [0-9a-f]{16}|exit)"`;
  const text = `# Written by Decision Desk. The command that follows its runner is still judged by your own rules.
[[rule]]
toolName = "run_shell_command"
commandRegex = ${JSON.stringify(pattern)}
decision = "allow"
priority = 1

[[rule]]
toolName = "run_shell_command"
commandPrefix = "${start}"
modes = ["default", "autoEdit"]
decision = "allow"
priority = 1
`;
  return {
    file: join(dirname(userFile()), "policies/decision-desk.toml"),
    text,
  };
}

export const installer: Installer = {
  ...hooksFileEditor(FORMAT),
  projectFile,
  projectVariable: "GEMINI_PROJECT_DIR",
  userFile,
  filesRead,

  runnerFiles: (runner) => [runnerRule(runner)],

  disablingSettings(_hook, place) {
    const configs = settingsFiles(place).map((file) => {
      const { hooksConfig }: Settings = read(file);
      return { ...hooksConfig, file };
    });
    const last = configs.findLast(({ enabled }) => enabled !== undefined);
    return configs.flatMap((config) => {
      const disablesAll = config === last && !config.enabled;
      if (!disablesAll && ![config.disabled].flat().includes(name)) return [];
      return `Nothing is gated while "hooksConfig" in ${config.file} switches the hook off.`;
    });
  },

  stepsLeft({ isUsers }, { folder }) {
    if (isUsers || isTrusted(folder)) return [];
    return [
      "Nothing is gated yet: Gemini CLI skips a project's hooks until you trust its folder, even with --skip-trust. Start `gemini` here and trust it, or install with --user.",
    ];
  },
};
