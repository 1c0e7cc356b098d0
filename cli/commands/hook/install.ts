import {
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { connectionFrom } from "../../../adapters/agent/client/connection.ts";
import { HOOK_WAIT, parseWait } from "../../../adapters/agent/client/wait.ts";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import { saveCredentials } from "../../../adapters/agent/hooks/credentials.ts";
import { userFolder } from "../../../adapters/agent/hooks/folders.ts";
import { shellLine } from "../../../adapters/agent/shell-words.ts";
import { Refusal } from "../../../src/refusal.ts";
import { sha256 } from "../../../src/text/hash.ts";
import { DAY } from "../../../src/time/duration.ts";
import { readSettings } from "../../settings.ts";
import { obtainToken, type TokenOptions, tryOut } from "./token.ts";

export interface InstallOptions extends TokenOptions {
  wait?: string;
  unattended?: boolean;
}

type Installed = Awaited<ReturnType<typeof installHook>>;

const BIN = fileURLToPath(new URL("../../desk.cjs", import.meta.url));
/** A JavaScript timer of 2^31 ms or more, just under 25 days, fires at once. */
const LONGEST_WAIT = 24 * DAY;

function credentialsFile(agent: CodingAgent): string {
  const project = process.cwd();
  const label = basename(project)
    .replace(/[^\w-]/g, "_")
    .slice(0, 50);
  const name = `${label}-${sha256(project).slice(0, 12)}.json`;
  return join(userFolder("config"), agent.name, name);
}

function textOf(file: string): string {
  return existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : "";
}

/** Sets the hook up for the project in the current folder. */
export async function installHook(agent: CodingAgent, options: InstallOptions) {
  const { wait = HOOK_WAIT, unattended } = options;
  const waitMs = parseWait(wait);
  if (waitMs > LONGEST_WAIT) {
    throw new Refusal("invalid", "--wait can be 24d at most.");
  }
  const credentials = credentialsFile(agent);
  // Full paths, since the agent's PATH may lack both, and the project may put its own first.
  const command = shellLine([
    ...[process.execPath, BIN, "hook", agent.name],
    ...["--credentials", credentials, "--wait", wait],
    ...(unattended ? ["--unattended"] : []),
  ]);
  const { FILE, withHook, stepsLeft } = await agent.installer();
  // Worked out first, so that a settings file at fault leaves no token behind.
  const text = withHook(FILE, textOf(FILE), command, waitMs);
  const { token, notes, ...holder } = await obtainToken(
    agent,
    options,
    credentials,
  );
  const connection = connectionFrom({ url: readSettings().url, token });
  notes.push(...(await tryOut(connection)), ...stepsLeft(FILE, text));
  saveCredentials(credentials, connection);
  mkdirSync(dirname(FILE), { recursive: true });
  writeFileSync(FILE, text);
  const { url } = connection;
  return { settings: resolve(FILE), credentials, url, ...holder, notes };
}

export function installedLines({ title }: CodingAgent, installed: Installed) {
  const { url, agent, settings, credentials, notes } = installed;
  const as = agent ? `, as the agent ${agent} for ${installed.for}` : "";
  return [
    `${title} now asks the desk at ${url} before each tool call here${as}.`,
    `  hooks  ${settings}`,
    `  token  ${credentials}`,
    ...notes,
  ];
}

export async function uninstallHook(agent: CodingAgent) {
  const { FILE, withoutHook } = await agent.installer();
  const before = textOf(FILE);
  const after = before.trim() ? withoutHook(FILE, before) : before;
  if (after !== before) writeFileSync(FILE, after);
  rmSync(credentialsFile(agent), { force: true });
  return { settings: resolve(FILE), removed: after !== before };
}
