import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { textOrEmpty } from "../../../../src/input/text-file.ts";
import { Refusal } from "../../../../src/refusal.ts";
import { DAY, MINUTE, SECOND } from "../../../../src/time/duration.ts";
import type { Installation, Installer, Place } from "../coding-agent.ts";
import { WAKE_EXIT_CODE } from "../events.ts";
import {
  type HooksFormat,
  hooksFileEditor,
  ourHandlers,
  settingsIn,
  timeoutSeconds,
  withHandlers,
} from "../hooks-file.ts";
import { managedFiles } from "./files.ts";
import { prefixFile, prefixScript } from "./prefix.ts";

const projectFile = ".claude/settings.local.json";
const BLOCKING = { onFailure: "block", statusMessage: "Asking Decision Desk" };
const FIRST_VERSION_WITH_ON_FAILURE = "2.1.295";
/** A JavaScript timer of 25 days or more fires at once. */
const LONGEST_TIMEOUT_SECONDS = (24.5 * DAY) / SECOND;

const FORMAT: HooksFormat = {
  name: "claude-code",
  handlers(command, timeout) {
    // A shell that cannot find the program exits 127, which would let the tool run.
    const strict = {
      type: "command",
      command: `${command} || exit 2`,
      timeout,
    };
    // Exit code 2 would keep the turn from ending.
    const lenient = { ...strict, command: `${command} || true`, timeout: 30 };
    // Only exit code 2 wakes the session, and a failure must not.
    const listener = {
      type: "command",
      command: `${command} --listen; [ $? = ${WAKE_EXIT_CODE} ] && exit 2; exit 0`,
      timeout: LONGEST_TIMEOUT_SECONDS,
      asyncRewake: true,
      rewakeMessage: "News from Decision Desk, where your user answers:",
      rewakeSummary: "News from Decision Desk",
    };
    return {
      PreToolUse: { ...strict, ...BLOCKING },
      // If this fails, the dialog stays for the person to answer.
      PermissionRequest: { ...lenient, timeout: LONGEST_TIMEOUT_SECONDS },
      PostToolUse: strict,
      PostToolUseFailure: strict,
      SessionStart: strict,
      PermissionDenied: lenient,
      UserPromptSubmit: lenient,
      Notification: lenient,
      Stop: [lenient, listener],
      StopFailure: lenient,
      SessionEnd: lenient,
    };
  },
};

function userFile(): string {
  const folder = process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
  return resolve(folder, "settings.json");
}

/** Claude Code reads the main checkout's local file in every worktree and subfolder. Later files win. */
function filesRead({ folder, top = folder, main = top }: Place) {
  const shared = join(folder, ".claude/settings.json");
  const local = [folder, main].map((one) => join(one, projectFile));
  return [...new Set([shared, ...local])];
}

/** Explains why an HTTP hook is unsafe with the installed Claude Code, if it is. */
function httpHookProblem(): string | undefined {
  const { stdout } = spawnSync("claude", ["--version"], { timeout: MINUTE });
  const version = /\d+\.\d+\.\d+/.exec(`${stdout}`)?.[0];
  const first = FIRST_VERSION_WITH_ON_FAILURE;
  if (version && version.localeCompare(first, "en", { numeric: true }) >= 0)
    return undefined;
  const found = version
    ? `This is ${version}`
    : "`claude --version` gave no version";
  return `Before ${first}, Claude Code runs the tool when an HTTP hook fails. ${found}: upgrade it, or install without --http.`;
}

/** The value that a setting ends up with, and the file that sets it. */
function effectiveSetting(key: string, files: string[]) {
  return files
    .map((file) => ({ key, file, value: settingsIn(textOrEmpty(file))[key] }))
    .findLast(({ value }) => value !== undefined);
}

function disablingSettings(hook: Installation, place: Place): string[] {
  const managed = managedFiles();
  const files = [userFile(), ...filesRead(place), ...managed];
  const problems = [
    effectiveSetting("disableAllHooks", files),
    effectiveSetting("allowManagedHooksOnly", managed),
    effectiveSetting("strictPluginOnlyCustomization", managed),
  ].flatMap((setting) => {
    const values = [setting?.value].flat();
    if (!setting || !(values.includes(true) || values.includes("hooks")))
      return [];
    return `Nothing is gated until you take "${setting.key}" out of ${setting.file}.`;
  });
  const skills = effectiveSetting("disableSkillShellExecution", files);
  if (skills?.value === true) return problems;
  return [
    ...problems,
    `A skill's inline commands are not gated until you set "disableSkillShellExecution": true in ${skills?.file ?? hook.file}, as installing the hook does.`,
  ];
}

export const installer: Installer = {
  ...hooksFileEditor(FORMAT),
  projectFile,
  projectVariable: "CLAUDE_PROJECT_DIR",
  // No hook sees the inline shell commands of a skill or a slash command.
  requiredSettings: { disableSkillShellExecution: true },
  runnerSetting: { key: "env.CLAUDE_CODE_SHELL_PREFIX", value: prefixFile },
  runnerFiles: () => [{ file: prefixFile(), text: prefixScript() }],
  userFile,
  filesRead,
  disablingSettings,

  stepsLeft({ handler }) {
    const problem = "url" in handler && httpHookProblem();
    return problem ? [problem] : [];
  },

  handlersIn(text) {
    const [start] = ourHandlers(FORMAT, text, "SessionStart");
    const startCommand =
      start && "command" in start ? start.command : undefined;
    return ourHandlers(FORMAT, text, "PreToolUse").map((handler) =>
      "url" in handler ? { ...handler, startCommand } : handler,
    );
  },

  withHttpHook(file, text, { url, token, startCommand }, waitMs) {
    const problem = httpHookProblem();
    if (problem) throw new Refusal("invalid", problem);
    const headers = { Authorization: `Bearer ${token}` };
    const handler = { type: "http", url, headers, timeout: 30 };
    const start = { type: "command", command: `${startCommand} || exit 2` };
    return withHandlers(FORMAT, file, text, {
      PreToolUse: { ...handler, timeout: timeoutSeconds(waitMs), ...BLOCKING },
      PostToolUse: handler,
      PostToolUseFailure: handler,
      // SessionStart cannot have an HTTP hook.
      SessionStart: startCommand && start,
      PermissionDenied: handler,
      UserPromptSubmit: handler,
      Notification: handler,
      Stop: handler,
      StopFailure: handler,
      SessionEnd: handler,
    });
  },
};
