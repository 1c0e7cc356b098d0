import { chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { connectionFrom } from "../../../adapters/agent/client/connection.ts";
import { HOOK_WAIT, parseWait } from "../../../adapters/agent/client/wait.ts";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import { workspaceAt } from "../../../adapters/agent/workspace.ts";
import { userFolder } from "../../../src/config/user-folder.ts";
import { Refusal } from "../../../src/refusal.ts";
import { sha256 } from "../../../src/text/hash.ts";
import { DAY } from "../../../src/time/duration.ts";
import { readSettings } from "../../settings.ts";
import { hookCommand, removeHookFiles, saveHookFiles } from "./command-line.ts";
import { keepFromGit } from "./git.ts";
import { installationsOf, textOf } from "./installed.ts";
import { obtainToken, type TokenOptions, tryOut } from "./token.ts";

export interface InstallOptions extends TokenOptions {
  wait?: string;
  unattended?: boolean;
  user?: boolean;
  http?: boolean;
}

type Installed = Awaited<ReturnType<typeof installHook>>;

/** A JavaScript timer of 2^31 ms or more, just under 25 days, fires at once. */
const LONGEST_WAIT = 24 * DAY;

function credentialsFile(agent: CodingAgent, { user }: InstallOptions): string {
  if (user) return join(userFolder("config"), agent.name, "user.json");
  const project = process.cwd();
  const label = basename(project)
    .replace(/[^\w-]/g, "_")
    .slice(0, 50);
  const name = `${label}-${sha256(project).slice(0, 12)}.json`;
  return join(userFolder("config"), agent.name, name);
}

/** The desk cannot see the agent's machine, so the address says where the project is. */
function routeOf(agent: CodingAgent, url: string, options: InstallOptions) {
  const { root, home = "" } = workspaceAt(process.cwd());
  const query = new URLSearchParams({
    wait: options.wait ?? HOOK_WAIT,
    root,
    home,
  });
  if (options.unattended) query.set("unattended", "true");
  return `${url}/v1/hooks/${agent.name}?${query}`;
}

/** Gives the file's new text, once there is a token. */
async function drafter(
  agent: CodingAgent,
  file: string,
  options: InstallOptions,
) {
  const waitMs = parseWait(options.wait ?? HOOK_WAIT);
  if (waitMs > LONGEST_WAIT) {
    throw new Refusal("invalid", "--wait can be 24d at most.");
  }
  const { withHook, withHttpHook } = await agent.installer();
  if (!options.http) {
    const command = hookCommand(
      agent,
      credentialsFile(agent, options),
      options,
    );
    return () => withHook(file, textOf(file), command, waitMs);
  }
  if (!withHttpHook) {
    throw new Refusal(
      "invalid",
      `${agent.title} has no HTTP hooks. Leave out --http.`,
    );
  }
  if (options.user) {
    throw new Refusal(
      "invalid",
      "An HTTP hook cannot tell which project it is in. Leave out --http or --user.",
    );
  }
  const url = routeOf(agent, readSettings().url, options);
  return (token: string) =>
    withHttpHook(file, textOf(file), { url, token }, waitMs);
}

/** Two hooks would race for each approval, and the loser would refuse the call. */
async function refuseSecondHook(agent: CodingAgent, file: string) {
  const others = await installationsOf(agent);
  const other = others.find((one) => one.file !== resolve(file));
  if (!other) return;
  throw new Refusal(
    "conflict",
    `${agent.title} is gated here already, by ${other.file}. To replace that, first run: desk hook ${agent.name} --uninstall${other.isUsers ? " --user" : ""}`,
  );
}

/** Sets the hook up for the project in the current folder, or for all of the user's. */
export async function installHook(agent: CodingAgent, options: InstallOptions) {
  const { FILE, userFile, stepsLeft } = await agent.installer();
  const file = options.user ? userFile() : FILE;
  const credentials = credentialsFile(agent, options);
  const draft = await drafter(agent, file, options);
  // Tried first, so that a settings file at fault leaves no token behind.
  draft("");
  await refuseSecondHook(agent, file);
  const { token, notes, ...holder } = await obtainToken(
    agent,
    options,
    credentials,
  );
  const connection = connectionFrom({ url: readSettings().url, token });
  const text = draft(connection.token);
  notes.push(...(await tryOut(connection)));
  saveHookFiles(credentials, connection, options);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  if (options.http) chmodSync(file, 0o600);
  if (!options.user) notes.push(...keepFromGit(file));
  const steps = stepsLeft(file, text, options.user);
  return {
    settings: resolve(file),
    credentials,
    url: connection.url,
    user: Boolean(options.user),
    gated: steps.length === 0,
    ...holder,
    notes: [...notes, ...steps],
  };
}

export function installedLines(
  { name, title }: CodingAgent,
  installed: Installed,
) {
  const { url, agent, settings, credentials, user, gated, notes } = installed;
  const as = agent ? `, as the agent ${agent} for ${installed.for}` : "";
  const asks = gated ? "now asks" : "will, after the step below, ask";
  const where = user ? "in all your projects" : "here";
  const offer = `To gate all your projects and their subfolders instead: desk hook ${name} --uninstall && desk hook ${name} --install --user`;
  return [
    `${title} ${asks} the desk at ${url} before each tool call ${where}${as}.`,
    `  hooks  ${settings}`,
    `  token  ${credentials}`,
    ...(user ? [] : [offer]),
    ...notes,
  ];
}

export async function uninstallHook(
  agent: CodingAgent,
  options: InstallOptions,
) {
  const { FILE, userFile, withoutHook } = await agent.installer();
  const file = options.user ? userFile() : FILE;
  const before = textOf(file);
  const after = before.trim() ? withoutHook(file, before) : before;
  if (after !== before) {
    if (after) writeFileSync(file, after);
    else rmSync(file);
  }
  removeHookFiles(credentialsFile(agent, options));
  return { settings: resolve(file), removed: after !== before };
}
