import { existsSync } from "node:fs";
import { checkpointProblem } from "../../../adapters/agent/checkpoints/checkpoint.ts";
import { connectionFrom } from "../../../adapters/agent/client/connection.ts";
import { listHolds } from "../../../adapters/agent/client/holds.ts";
import { HOOK_WAIT, parseWait } from "../../../adapters/agent/client/wait.ts";
import type { CodingAgent } from "../../../adapters/agent/hooks/coding-agent.ts";
import { settingAt } from "../../../adapters/agent/hooks/hooks-file.ts";
import { withSettings } from "../../../adapters/agent/hooks/json-edits.ts";
import { noteYes } from "../../../adapters/agent/sandbox/ticket.ts";
import { workspaceAt } from "../../../adapters/agent/workspace.ts";
import { addressOf } from "../../../src/config/address.ts";
import { realPath } from "../../../src/input/paths.ts";
import { textOrEmpty } from "../../../src/input/text-file.ts";
import { Refusal } from "../../../src/refusal.ts";
import { DAY } from "../../../src/time/duration.ts";
import {
  notesOnChatTokens,
  startVariables,
} from "../../background/start-variables.ts";
import { readSettings } from "../../settings.ts";
import {
  credentialsFiles,
  hookCommand,
  readCredentials,
  removeHookFiles,
  writeHookFiles,
} from "./credentials.ts";
import { installationsAt, installationsIn, projectAt } from "./project.ts";
import { retireToken } from "./revoke.ts";
import {
  provenSandbox,
  removeUnusedRule,
  whyRedisIsExposed,
  writeSandboxFiles,
} from "./sandbox.ts";
import { type Scope, scopeOf } from "./scope.ts";
import {
  planRemoval,
  prepareForToken,
  refuseTokenIfTracked,
  textToEdit,
  writeSettings,
} from "./settings-file.ts";
import {
  checkToken,
  obtainToken,
  refuseAnotherDesk,
  type TokenOptions,
} from "./token.ts";
import { copyAcrossProject } from "./worktrees.ts";

export interface InstallOptions extends TokenOptions {
  wait?: string;
  unattended?: boolean;
  user?: boolean;
  http?: boolean;
  /** False with `--no-sandbox`. */
  sandbox?: boolean;
}

/** A JavaScript timer of 2^31 ms or more, just under 25 days, fires at once. */
const MAX_WAIT_MS = 24 * DAY;

export function hookWaitMs(wait = HOOK_WAIT): number {
  const waitMs = parseWait(wait);
  if (waitMs <= MAX_WAIT_MS) return waitMs;
  throw new Refusal("invalid", "--wait can be 24d at most.");
}

/** The hook may start a stopped desk only if it is the user's own, on this machine, with no proxy in front. */
function mayStartDesk({ tokenStdin }: InstallOptions): boolean {
  const { url, host, port, lastStart, isUsersOwn } = readSettings();
  const { protocol, hostname } = new URL(url);
  const isLocal =
    /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname) ||
    [addressOf(host, port), lastStart?.addresses[0]].includes(url);
  return isUsersOwn && !tokenStdin && protocol === "http:" && isLocal;
}

/** The text of the settings file with the hook in it. Only an HTTP hook uses the token. */
function textWithHook(scope: Scope, options: InstallOptions, token: string) {
  const { agent, installer, project, file, credentials } = scope;
  const { wait = HOOK_WAIT, unattended } = options;
  const waitMs = hookWaitMs(wait);
  const flags = ["--wait", wait, ...(unattended ? ["--unattended"] : [])];
  const command = hookCommand(agent, credentials, flags);
  if (!options.http)
    return installer.withHook(file, textToEdit(file), command, waitMs);

  if (!installer.withHttpHook) {
    const message = `${agent.title} has no HTTP hooks. Leave out --http.`;
    throw new Refusal("invalid", message);
  }
  if (!project) {
    throw new Refusal(
      "invalid",
      "An HTTP hook cannot tell which project it is in. Leave out --http or --user.",
    );
  }
  refuseTokenIfTracked(file);
  // The desk cannot see the agent's machine, so the address says where the project is.
  const { root, home = "" } = workspaceAt(project.root);
  const query = new URLSearchParams({ wait, root, home });
  if (unattended) query.set("unattended", "true");
  const url = `${readSettings().url}/v1/hooks/${agent.name}?${query}`;
  const startCommand = mayStartDesk(options) ? command : undefined;
  const endpoint = { url, token, startCommand };
  return installer.withHttpHook(file, textToEdit(file), endpoint, waitMs);
}

/** Two hooks would race for each approval, and the one that lost would refuse the call. */
function refuseDuplicateHook(scope: Scope) {
  const { agent, installer, project, file, copies } = scope;
  const { here, worktrees } = project ?? projectAt(process.cwd());
  const otherProjectsAffected = credentialsFiles(agent)
    .flatMap((one) => readCredentials(one).project ?? [])
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => projectAt(folder).worktrees)
    .filter((place) => !project || installer.filesRead(place).includes(file));
  const replaced = [file, ...copies].map(realPath);
  const other = [here, ...worktrees, ...otherProjectsAffected]
    .flatMap((place) => installationsAt(installer, place))
    .find((hook) => !replaced.includes(realPath(hook.file)));
  if (!other) return;

  const uninstall = `desk hook ${agent.name} --uninstall`;
  const suffix = `/${installer.projectFile}`;
  let fix = "take the hook out of that file";
  if (other.isUsers) fix = `run: ${uninstall} --user`;
  else if (other.file.endsWith(suffix))
    fix = `run in ${other.file.slice(0, -suffix.length)}: ${uninstall}`;
  throw new Refusal(
    "conflict",
    `${agent.title} is already gated by ${other.file}, and two hooks would race for each approval. To replace that one, first ${fix}`,
  );
}

/** The agent's settings that the hook needs. Without the sandbox, the runner's setting is removed if it is ours. */
function settingsToSet({ installer, file }: Scope, hasSandbox: boolean) {
  const { requiredSettings, runnerSetting } = installer;
  if (!runnerSetting) return requiredSettings;
  const { key } = runnerSetting;
  const ours = runnerSetting.value();
  const valueIn = (one: string) => settingAt(textOrEmpty(one), key);
  if (!hasSandbox)
    return {
      ...requiredSettings,
      ...(valueIn(file) === ours && { [key]: null }),
    };
  const other = [file, installer.userFile()].find(
    (one) => (valueIn(one) || ours) !== ours,
  );
  if (!other) return { ...requiredSettings, [key]: ours };
  throw new Refusal(
    "conflict",
    `${other} sets ${key}, which the sandbox needs for itself. Take it out, or add --no-sandbox.`,
  );
}

/** The values that these settings had before the first install, for uninstalling to restore. */
function replacedSettings(
  { installer, file, credentials }: Scope,
  settings: object = {},
) {
  const replaced = { ...readCredentials(credentials).replaced };
  for (const [key, value] of Object.entries(settings)) {
    const current = settingAt(textToEdit(file), key) ?? null;
    if (key === installer.runnerSetting?.key) replaced[key] = null;
    else if (current !== value) replaced[key] = current;
  }
  return replaced;
}

async function notesOnSandbox(options: InstallOptions, root?: string) {
  const unconfined =
    "An allowed command can do all that you can, such as approve its own calls.";
  if (options.http)
    return [
      `An HTTP hook has no sandbox and takes no checkpoints. ${unconfined}`,
    ];
  const unsaved = root && (await checkpointProblem(root));
  const exposed = whyRedisIsExposed(readSettings());
  return [
    options.sandbox === false && `The sandbox is off. ${unconfined}`,
    exposed && `Take care: ${exposed.cause}. ${exposed.fix}`,
    unsaved,
  ].filter((note) => typeof note === "string");
}

/** Installs the hook for the project around the current folder, or with `user` for all projects. */
export async function installHook(agent: CodingAgent, options: InstallOptions) {
  const scope = await scopeOf(agent, options.user);
  const { installer, project, file, credentials, oldCredentials } = scope;
  // Run every check before the token is created, so that a refusal leaves no token behind.
  textWithHook(scope, options, "");
  refuseDuplicateHook(scope);
  const removeCopies = planRemoval(scope, scope.copies);
  if (!options.tokenStdin) await refuseAnotherDesk(agent, readSettings());
  const wantsSandbox = !options.http && options.sandbox !== false;
  const sandbox = wantsSandbox ? provenSandbox() : undefined;
  const required = settingsToSet(scope, wantsSandbox);
  const oldTokens = oldCredentials.map(readCredentials);

  const { token, notes, ...holder } = await obtainToken(scope, options);
  const settings = readSettings();
  const connection = connectionFrom({ url: settings.url, token });
  const text = textWithHook(scope, options, connection.token);
  const startsDesk = mayStartDesk(options);
  notes.push(...(await checkToken(connection, startsDesk)));
  if (startsDesk) notes.push(...notesOnChatTokens(settings));

  if (options.http) prepareForToken(file);
  const isInEmbeddedRedis = !options.tokenStdin && !settings.redisUrl;
  if (sandbox) writeSandboxFiles(installer, sandbox);
  writeHookFiles(credentials, {
    ...connection,
    autostart: startsDesk ? startVariables(settings) : undefined,
    sandbox: options.http ? undefined : (sandbox ?? false),
    project: project?.root,
    madeIn: isInEmbeddedRedis ? settings.dataDir : undefined,
    replaced: replacedSettings(scope, required),
  });
  writeSettings(file, withSettings(text, required), options.http);
  removeCopies();
  const hooks = installationsIn(installer, [file]);
  notes.push(...hooks.flatMap((hook) => copyAcrossProject(scope, hook)));

  for (const old of oldCredentials) {
    if (old !== credentials) removeHookFiles(old);
  }
  for (const old of oldTokens.filter((one) => one.token !== connection.token)) {
    // Keep the holds that the new token can collect, and all of them if the desk cannot say which.
    const inherited = await listHolds(connection).catch(() => undefined);
    const keepsHold = (id: string) =>
      inherited?.some((hold) => hold.id === id) ?? true;
    const { error } = await retireToken(scope, old, keepsHold);
    if (error) notes.push(error);
  }

  removeUnusedRule(agent, installer);
  noteYes();
  notes.push(
    ...(await notesOnSandbox(
      options,
      project && workspaceAt(process.cwd()).root,
    )),
  );

  const place = project?.here ?? { folder: process.cwd() };
  const steps = hooks.flatMap((hook) => [
    ...installer.disablingSettings(hook, place),
    ...installer.stepsLeft(hook, place),
  ]);
  return {
    settings: file,
    credentials,
    url: connection.url,
    user: Boolean(options.user),
    sandboxed: sandbox !== undefined,
    gated: steps.length === 0,
    ...holder,
    notes: [...notes, ...steps],
  };
}

export function installedLines(
  { name, title }: CodingAgent,
  installed: Awaited<ReturnType<typeof installHook>>,
) {
  const { url, agent, settings, credentials, user, gated, notes } = installed;
  const as = agent ? `, as the agent ${agent} for ${installed.for}` : "";
  const asks = gated ? "now asks" : "will, after the step below, ask";
  const where = user ? "in all your projects" : "here";
  const tip = `To gate all your projects instead: desk hook ${name} --uninstall && desk hook ${name} --install --user`;
  return [
    `${title} ${asks} the desk at ${url} before each tool call ${where}${as}.`,
    `  hooks  ${settings}`,
    `  token  ${credentials}`,
    ...(installed.sandboxed
      ? ["What runs unasked is in a sandbox, which has just passed its test."]
      : []),
    ...(user ? [] : [tip]),
    ...notes,
  ];
}
