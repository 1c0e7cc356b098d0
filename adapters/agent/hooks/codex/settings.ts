import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { failed, passed, warned } from "../../../../src/config/check.ts";
import type { Installation, Place } from "../coding-agent.ts";
import {
  type Format,
  foldersUp,
  isOurs,
  ownGates,
  refusingAloud,
  textOf,
  timeoutSeconds,
  withHandlers,
  withHandlersOf,
} from "../hooks-file.ts";
import { listHooks } from "./hooks-list.ts";

export const FILE = ".codex/hooks.json";
const FORMAT: Format = {
  name: "codex",
  events: ["PreToolUse", "PermissionRequest", "PostToolUse", "SessionStart"],
};
const TRUST =
  "Start `codex` here, trust the folder, then type /hooks and trust the desk's hooks.";

export function userFile(): string {
  const folder = process.env.CODEX_HOME || join(homedir(), ".codex");
  return resolve(folder, "hooks.json");
}

/** In a worktree it reads the main checkout's file, but only if the worktree has a `.codex` folder too. */
export function filesRead({ folder, top = folder, main = top }: Place) {
  return foldersUp({ folder, top })
    .filter((one) => existsSync(join(one, dirname(FILE))))
    .map((one) => join(main, relative(top, one), FILE));
}

export function testEvent() {
  const tool_input = { command: "echo desk-doctor" };
  return { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input };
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

export const gatesIn = (text: string) => ownGates(FORMAT, text);

export function withCopy(file: string, text: string, source: string): string {
  return withHandlersOf(FORMAT, file, text, source);
}

export function withoutHook(file: string, text: string): string {
  return withHandlers(FORMAT, file, text, {});
}

const SWITCH =
  /^[^#\n]*?\b((?:codex_)?hooks\s*=\s*false|allow_managed_hooks_only\s*=\s*true)/m;

export function switchesOff(_hook: Installation, place: Place): string[] {
  const folders = foldersUp({ top: place.folder, ...place });
  const files = [
    join(dirname(userFile()), "config.toml"),
    ...folders.map((one) => join(one, ".codex/config.toml")),
    ...["config", "managed_config", "requirements"].map(
      (name) => `/etc/codex/${name}.toml`,
    ),
  ];
  return files.flatMap((file) => {
    const line = SWITCH.exec(textOf(file))?.[1];
    return line
      ? `Nothing is gated until you take \`${line}\` out of ${file}.`
      : [];
  });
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
