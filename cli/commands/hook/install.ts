import {
  type Connection,
  connectionFrom,
} from "../../../adapters/agent/client/connection.ts";
import { readList } from "../../../adapters/agent/client/findings.ts";
import { HOOK_WAIT, parseWait } from "../../../adapters/agent/client/wait.ts";
import type {
  CodingAgent,
  Installation,
} from "../../../adapters/agent/hooks/coding-agent.ts";
import {
  settingsIn,
  withSettings,
} from "../../../adapters/agent/hooks/hooks-file.ts";
import { workspaceAt } from "../../../adapters/agent/workspace.ts";
import { Refusal } from "../../../src/refusal.ts";
import { DAY } from "../../../src/time/duration.ts";
import { notesOnChatTokens } from "../../background/start-variables.ts";
import { readSettings } from "../../settings.ts";
import {
  hookCommand,
  removeHookFiles,
  saveHookFiles,
  startsDesk,
} from "./command-line.ts";
import { keepFromGit } from "./git.ts";
import { installationsIn } from "./installed.ts";
import { topsOf } from "./project.ts";
import { addToRecord, readRecord } from "./records.ts";
import type { HeldCall } from "./revoke.ts";
import {
  copiesOf,
  credentialsIn,
  isHeldBy,
  type Scope,
  scopeOf,
} from "./scope.ts";
import { refuseSecondHook } from "./second-hook.ts";
import { textToEdit, writeSettings } from "./settings-file.ts";
import { obtainToken, type TokenOptions, tryOut } from "./token.ts";
import { planRemoval, retire } from "./uninstall.ts";
import {
  addGitHook,
  cover,
  needsGitHook,
  prepareForToken,
  refuseTokenIfTracked,
} from "./worktrees.ts";

export interface InstallOptions extends TokenOptions {
  wait?: string;
  unattended?: boolean;
  user?: boolean;
  http?: boolean;
}

type Installed = Awaited<ReturnType<typeof installHook>>;

/** A JavaScript timer of 2^31 ms or more, just under 25 days, fires at once. */
const LONGEST_WAIT = 24 * DAY;

/** The desk cannot see the agent's machine, so the address says where the project is. */
function routeOf(
  { agent, project }: Scope,
  url: string,
  options: InstallOptions,
) {
  const { root, home = "" } = workspaceAt(project?.tops[0] ?? process.cwd());
  const query = new URLSearchParams({
    wait: options.wait ?? HOOK_WAIT,
    root,
    home,
  });
  if (options.unattended) query.set("unattended", "true");
  return `${url}/v1/hooks/${agent.name}?${query}`;
}

/** Gives the file's new text, once there is a token. */
function drafter(scope: Scope, options: InstallOptions) {
  const { agent, installer, file, credentials } = scope;
  const waitMs = parseWait(options.wait ?? HOOK_WAIT);
  if (waitMs > LONGEST_WAIT) {
    throw new Refusal("invalid", "--wait can be 24d at most.");
  }
  const { withHook, withHttpHook } = installer;
  const command = hookCommand(agent, credentials, options);
  if (!options.http) {
    return () => withHook(file, textToEdit(file), command, waitMs);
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
  refuseTokenIfTracked(file);
  const { url } = readSettings();
  const endpoint = {
    url: routeOf(scope, url, options),
    command: startsDesk(url, options) ? command : undefined,
  };
  return (token: string) =>
    withHttpHook(file, textToEdit(file), { ...endpoint, token }, waitMs);
}

/** What the settings that the gate needs were before the first install changed them. */
function replacedSettings({ installer, file, credentials }: Scope) {
  const before = settingsIn(textToEdit(file));
  const changed = Object.entries(installer.SETTINGS ?? {})
    .filter(([key, value]) => before[key] !== value)
    .map(([key]) => [key, before[key] ?? null]);
  return {
    ...readRecord(credentials).replaced,
    ...Object.fromEntries(changed),
  };
}

/** Takes the hook to the project's other worktrees, and to each subfolder that it is installed from. Returns notes. */
function spread(scope: Scope, hook: Installation): string[] {
  const { agent, installer, project, credentials, places } = scope;
  if (!project) return [];
  const command = hookCommand(agent, credentials, {});
  return [
    ...keepFromGit(hook.file),
    ...cover(installer, hook, [...topsOf(project), ...places, project.here]),
    ...(needsGitHook(installer, project)
      ? addGitHook(agent, project, command)
      : []),
  ];
}

/** A new token of the same name and person can still collect the old one's holds, so those stay. */
async function isLeftBehind(scope: Scope, successor: Connection) {
  const inherited = await readList<HeldCall>(
    successor,
    "/v1/calls",
    "calls",
  ).catch(() => undefined);
  return (hold: HeldCall) =>
    inherited?.every(({ id }) => id !== hold.id) === true &&
    isHeldBy(scope)(hold);
}

/** Sets the hook up for the project around the current folder, or for all of the user's. */
export async function installHook(agent: CodingAgent, options: InstallOptions) {
  const scope = await scopeOf(agent, options);
  const { installer, project, file, credentials } = scope;
  const draft = drafter(scope, options);
  // Tried first, so that a settings file at fault leaves no token behind.
  draft("");
  refuseSecondHook(scope);
  const removals = copiesOf(scope).map((copy) => planRemoval(scope, copy));
  const earlier = credentialsIn(scope);
  const records = earlier.map(readRecord);
  const replaced = replacedSettings(scope);

  const { token, notes, ...holder } = await obtainToken(
    agent,
    options,
    credentials,
  );
  const { url, dataDir, redisUrl } = readSettings();
  const connection = connectionFrom({ url, token });
  const text = withSettings(draft(connection.token), installer.SETTINGS);
  const autostarts = startsDesk(url, options);
  notes.push(...(await tryOut(connection, autostarts)));
  if (autostarts) notes.push(...notesOnChatTokens(readSettings()));
  if (options.http) prepareForToken(file);
  saveHookFiles(credentials, connection, options);
  addToRecord(credentials, {
    project: project?.tops[0],
    madeIn: options.tokenStdin || redisUrl ? undefined : dataDir,
    replaced,
  });
  writeSettings(file, text, options.http);
  for (const remove of removals) remove();
  const hooks = installationsIn(installer, [file]);
  notes.push(...hooks.flatMap((hook) => spread(scope, hook)));

  for (const old of earlier) if (old !== credentials) removeHookFiles(old);
  for (const old of records.filter((one) => one.token !== connection.token)) {
    const { fault } = await retire(old, await isLeftBehind(scope, connection));
    if (fault) notes.push(fault);
  }
  const place = project?.here ?? { folder: process.cwd() };
  const steps = hooks.flatMap((hook) => [
    ...installer.switchesOff(hook, place),
    ...installer.stepsLeft(hook, place),
  ]);
  return {
    settings: file,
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
  const offer = `To gate all your projects instead: desk hook ${name} --uninstall && desk hook ${name} --install --user`;
  return [
    `${title} ${asks} the desk at ${url} before each tool call ${where}${as}.`,
    `  hooks  ${settings}`,
    `  token  ${credentials}`,
    ...(user ? [] : [offer]),
    ...notes,
  ];
}
