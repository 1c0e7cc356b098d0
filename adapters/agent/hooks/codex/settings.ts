import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { failed, passed, warned } from "../../../../src/config/check.ts";
import { textOrEmpty } from "../../../../src/input/text-file.ts";
import { foldersUp } from "../../workspace.ts";
import type { Installer } from "../coding-agent.ts";
import {
  type HooksFormat,
  hooksFileEditor,
  isOurs,
  refusingOnFailure,
} from "../hooks-file.ts";
import { type ListedHook, listHooks } from "./hooks-list.ts";
import { codexHome } from "./sandbox.ts";

const projectFile = ".codex/hooks.json";
const HOW_TO_TRUST =
  "Start `codex` here, trust the folder, then type /hooks and trust the desk's hooks.";
const DISABLING_LINE =
  /^[^#\n]*?\b((?:codex_)?hooks\s*=\s*false|allow_managed_hooks_only\s*=\s*true)/m;

const FORMAT: HooksFormat = {
  name: "codex",
  handlers(command, timeout) {
    const type = "command";
    const lenient = { type, command: `${command} || true`, timeout: 30 };
    return {
      PreToolUse: {
        type,
        command: refusingOnFailure(command),
        timeout,
        onFailure: "block",
        statusMessage: "Asking Decision Desk",
      },
      PermissionRequest: { ...lenient, timeout },
      PostToolUse: lenient,
      SessionStart: lenient,
      UserPromptSubmit: lenient,
      Stop: lenient,
      SessionEnd: { ...lenient, timeout: 3 },
    };
  },
};

const isTrusted = ({ enabled, trustStatus }: ListedHook) =>
  enabled !== false && ["trusted", "managed"].includes(trustStatus);

export const installer: Installer = {
  ...hooksFileEditor(FORMAT),
  projectFile,
  userFile: () => join(codexHome(), "hooks.json"),

  runnerFiles: (runner) => [
    {
      file: join(codexHome(), "rules/decision-desk.rules"),
      text: `# Written by Decision Desk. Its runner starts a sandbox of its own.
prefix_rule(pattern=${JSON.stringify([runner, "run"])}, decision="allow")
`,
    },
  ],

  // In a worktree Codex reads the main checkout's file, but only if the worktree has a `.codex` folder too.
  filesRead: ({ folder, top = folder, main = top }) =>
    foldersUp(folder, top)
      .filter((one) => existsSync(join(one, dirname(projectFile))))
      .map((one) => join(main, relative(top, one), projectFile)),

  disablingSettings(_hook, { folder, top = folder }) {
    const files = [
      join(codexHome(), "config.toml"),
      ...foldersUp(folder, top).map((one) => join(one, ".codex/config.toml")),
      "/etc/codex/config.toml",
      "/etc/codex/managed_config.toml",
      "/etc/codex/requirements.toml",
    ];
    return files.flatMap((file) => {
      const line = DISABLING_LINE.exec(textOrEmpty(file))?.[1];
      if (!line) return [];
      return `Nothing is gated until you take \`${line}\` out of ${file}.`;
    });
  },

  stepsLeft: () => [
    `Nothing is gated yet: Codex silently skips a hook that is new or changed until you trust it. ${HOW_TO_TRUST} \`desk doctor\` then confirms it.`,
  ],

  async checkWithAgent(name, { file }) {
    const listed = await listHooks(process.cwd());
    if (!listed) {
      return warned(
        name,
        `in ${file}, but \`codex app-server\` did not say whether it is trusted`,
        "Put codex on the PATH, and run desk doctor again.",
      );
    }
    const ours = listed.filter((hook) => isOurs(FORMAT, hook));
    return ours.length > 0 && ours.every(isTrusted)
      ? passed(name, `on and trusted, in ${file}`)
      : failed(name, `Codex skips it, as ${file} is not trusted`, HOW_TO_TRUST);
  },
};
