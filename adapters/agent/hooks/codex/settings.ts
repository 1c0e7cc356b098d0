import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { failed, passed, warned } from "../../../../src/config/check.ts";
import type { Installation } from "../coding-agent.ts";
import {
  isOurs,
  refusingAloud,
  timeoutSeconds,
  withHandlers,
} from "../hooks-file.ts";
import { listHooks } from "./hooks-list.ts";

export const FILE = ".codex/hooks.json";
const FORMAT = {
  name: "codex",
  events: ["PreToolUse", "PermissionRequest", "PostToolUse", "SessionStart"],
};
const TRUST =
  "Start `codex` here, trust the folder, then type /hooks and trust the desk's hooks.";

export function userFile(): string {
  const folder = process.env.CODEX_HOME || join(homedir(), ".codex");
  return resolve(folder, "hooks.json");
}

export function withHook(
  file: string,
  text: string,
  command: string,
  waitMs: number,
): string {
  const handler = {
    type: "command",
    command: `${command} || true`,
    timeout: 30,
  };
  return withHandlers(FORMAT, file, text, {
    PreToolUse: {
      type: "command",
      command: refusingAloud(command),
      timeout: timeoutSeconds(waitMs),
      onFailure: "block",
      statusMessage: "Asking Decision Desk",
    },
    PermissionRequest: handler,
    PostToolUse: handler,
    SessionStart: handler,
  });
}

export function withoutHook(file: string, text: string): string {
  return withHandlers(FORMAT, file, text, {});
}

export function stepsLeft(): string[] {
  return [
    `Nothing is gated yet: Codex silently skips a hook that is new or changed until you trust it. ${TRUST} \`desk doctor\` then confirms it.`,
  ];
}

export async function examine(name: string, { file }: Installation) {
  const listed = await listHooks(process.cwd());
  if (!listed) {
    return warned(
      name,
      `in ${file}, but \`codex app-server\` did not say whether it is trusted`,
      "Put codex on the PATH, and run desk doctor again.",
    );
  }
  const ours = listed.filter((hook) => isOurs(FORMAT, hook));
  const isOn = ({ enabled, trustStatus }: (typeof ours)[number]) =>
    enabled !== false && ["trusted", "managed"].includes(trustStatus);
  return ours.length > 0 && ours.every(isOn)
    ? passed(name, `on and trusted, in ${file}`)
    : failed(name, `Codex skips it, as ${file} is not trusted`, TRUST);
}
