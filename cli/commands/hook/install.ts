import {
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { HOOK_WAIT, parseWait } from "../../../adapters/agent/client/wait.ts";
import {
  parseSettings,
  withHook,
  withoutHook,
} from "../../../adapters/agent/hooks/claude-code/settings.ts";
import { saveCredentials } from "../../../adapters/agent/hooks/credentials.ts";
import { userFolder } from "../../../adapters/agent/hooks/folders.ts";
import { shellLine } from "../../../adapters/agent/shell-words.ts";
import { Refusal } from "../../../src/refusal.ts";
import { sha256 } from "../../../src/text/hash.ts";
import { DAY } from "../../../src/time/duration.ts";
import { obtainToken, type TokenOptions } from "./token.ts";

export interface InstallOptions extends TokenOptions {
  wait?: string;
  unattended?: boolean;
}

export interface Installed {
  settings: string;
  credentials: string;
  url: string;
  agent?: string;
  for?: string;
  /** What the person still has to see to. */
  notes: string[];
}

const SETTINGS = ".claude/settings.local.json";
const BIN = fileURLToPath(new URL("../../desk.cjs", import.meta.url));
/** A JavaScript timer of 2^31 ms or more, just under 25 days, fires at once. */
const LONGEST_WAIT = 24 * DAY;

function credentialsFile(): string {
  const project = process.cwd();
  const label = basename(project)
    .replace(/[^\w-]/g, "_")
    .slice(0, 50);
  const name = `${label}-${sha256(project).slice(0, 12)}.json`;
  return join(userFolder("config"), "claude-code", name);
}

function readSettingsText(): string {
  if (!existsSync(SETTINGS)) return "";
  return new TextDecoder().decode(readFileSync(SETTINGS));
}

/** Sets the hook up for the project in the current folder. */
export async function installHook(
  options: InstallOptions = {},
): Promise<Installed> {
  const { wait = HOOK_WAIT, unattended } = options;
  const waitMs = parseWait(wait);
  if (waitMs > LONGEST_WAIT) {
    throw new Refusal("invalid", "--wait can be 24d at most.");
  }
  const credentials = credentialsFile();
  // Full paths, since Claude Code's PATH may lack both, and the project may put its own first.
  const command = shellLine([
    ...[process.execPath, BIN, "hook", "claude-code"],
    ...["--credentials", credentials, "--wait", wait],
    ...(unattended ? ["--unattended"] : []),
  ]);
  // Worked out first, so that a settings file at fault leaves no token behind.
  const text = withHook(SETTINGS, readSettingsText(), command, waitMs);
  const { connection, notes, ...holder } = await obtainToken(
    options,
    credentials,
  );
  saveCredentials(credentials, connection);
  mkdirSync(dirname(SETTINGS), { recursive: true });
  writeFileSync(SETTINGS, text);
  if (parseSettings(SETTINGS, text).disableAllHooks) {
    notes.push(
      `Nothing is gated until you take "disableAllHooks" out of ${SETTINGS}.`,
    );
  }
  const { url } = connection;
  return { settings: resolve(SETTINGS), credentials, url, ...holder, notes };
}

export function installedLines(installed: Installed): string[] {
  const { url, agent, settings, credentials, notes } = installed;
  const as = agent ? `, as the agent ${agent} for ${installed.for}` : "";
  return [
    `Claude Code now asks the desk at ${url} before each tool call here${as}.`,
    `  hooks  ${settings}`,
    `  token  ${credentials}`,
    ...notes,
  ];
}

export function uninstallHook(): { settings: string; removed: boolean } {
  const before = readSettingsText();
  const after = before.trim() ? withoutHook(SETTINGS, before) : before;
  if (after !== before) writeFileSync(SETTINGS, after);
  rmSync(credentialsFile(), { force: true });
  return { settings: resolve(SETTINGS), removed: after !== before };
}
