import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { addressOf, hostAndPortOf } from "../../../src/config/address.ts";
import { loadConfig } from "../../../src/config/config.ts";
import { isListening } from "../../../src/config/listening.ts";
import type { Settings } from "../../../src/config/settings.ts";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import { SECOND } from "../../../src/time/duration.ts";
import {
  launcherFile,
  removeLauncher,
  writeLauncher,
} from "../../background/launcher.ts";
import { logsOf } from "../../background/logs.ts";
import {
  describeProcess,
  endProcess,
  processesOf,
  waitUntil,
} from "../../background/processes.ts";
import {
  type Service,
  serviceName,
  systemService,
} from "../../background/service-manager.ts";
import {
  notesOnChatTokens,
  startVariables,
} from "../../background/start-variables.ts";
import { deskAnswersAt } from "../../service/client.ts";
import { readSettings } from "../../settings.ts";
import { type Output, print } from "../../terminal/print.ts";

const LAUNCH_TIMEOUT_MS = 5 * SECOND;
const START_TIMEOUT_MS = 30 * SECOND;
/** These go in the launcher, because systemd and launchd show a service's variables to any program that asks. */
const SECRETS = ["REDIS_URL", "DESK_QUEUE_URL", "DESK_SEAL_KEY"];

function thisDesksService() {
  const settings = readSettings();
  const name = serviceName(settings);
  const service = systemService(name);
  return { settings, service, launcher: launcherFile(name) };
}

function definitionOf(settings: Settings, launcher: string) {
  const all = Object.entries(startVariables(settings));
  // The launcher's folder has no team file, so `desk start` there runs the user's own desk.
  const folder = dirname(settings.isUsersOwn ? launcher : settings.teamFile);
  const unwritable = [...all, ["The desk's folder", folder]].find(([, value]) =>
    /\p{Cc}/u.test(value ?? ""),
  );
  if (unwritable) {
    throw new Refusal(
      "invalid",
      `${unwritable[0]} has a line break or another control character, which a service's file cannot hold. Change it and try again.`,
    );
  }
  const plain = all.filter(([name]) => !SECRETS.includes(name));
  return {
    command: ["/bin/sh", launcher, "start"],
    folder,
    variables: { ...Object.fromEntries(plain), DESK_STARTED_BY: "service" },
    secrets: Object.fromEntries(all.filter(([name]) => SECRETS.includes(name))),
  };
}

const processesOfService = (settings: Settings) =>
  processesOf(settings).filter(({ startedBy }) => startedBy === "service");

/** The processes are also stopped directly, in case systemd or launchd cannot be reached. */
async function stopService(settings: Settings, service: Service) {
  if (existsSync(service.file)) await service.stop().catch(() => {});
  await Promise.all(processesOfService(settings).map(endProcess));
}

/** systemd and launchd report success as soon as there is a process, so this watches the desk itself. */
async function refuseFailedStart(settings: Settings, service: Service) {
  const started = () => processesOfService(settings)[0];
  async function hasStartEnded() {
    const port = started()?.port;
    if (!port) return true;
    // Until the service has replaced a process that a hook started, that one answers on the port.
    if (processesOf(settings).some(({ startedBy }) => startedBy === "hook"))
      return false;
    return isListening(hostAndPortOf(addressOf(settings.host, port)));
  }
  await waitUntil(() => Boolean(started()), LAUNCH_TIMEOUT_MS);
  await waitUntil(hasStartEnded, START_TIMEOUT_MS);
  if (started() || (await service.isActive())) return;
  throw new Refusal(
    "unavailable",
    `${service.file} is installed, but the desk did not start. \`desk start\` shows why, as does its log: ${service.log}`,
  );
}

export async function status(output: Output, notes: string[] = []) {
  const { settings, service } = thisDesksService();
  const { manager, file } = service;
  const installed = existsSync(file);
  const active = installed && (await service.isActive());
  const [running] = processesOf(settings);
  const withoutProcess =
    !running && (await deskAnswersAt(settings.url))
      ? `A desk answers at ${settings.url}, but you have no process on record for it. It may be another folder's.`
      : "The desk is not running.";
  const logs = {
    service: service.log,
    hook: logsOf(serviceName(settings)).output,
    person: installed && !running ? service.log : undefined,
  };
  const log = logs[running?.startedBy ?? "person"];
  const state = {
    manager,
    file,
    installed,
    active,
    running: Boolean(running),
    log,
    url: running?.url,
    pid: running?.pid,
    started_by: running && (running.startedBy ?? "person"),
    notes,
  };
  print(output, state, () => [
    installed
      ? `The ${manager} service is installed, and is ${active ? "active" : "not active"}: ${file}`
      : "The service is not installed. `desk service install` keeps the desk running.",
    running
      ? `The desk is running ${describeProcess(running)}.`
      : withoutProcess,
    log && `Its log: ${log}`,
    notes,
  ]);
}

export async function install(output: Output): Promise<void> {
  const { settings, service, launcher } = thisDesksService();
  // An error in the team or policy file is better shown now than in the log of a failing service.
  loadConfig(settings);
  const definition = definitionOf(settings, launcher);
  await stopService(settings, service);
  writeLauncher(launcher, definition.secrets);
  try {
    await service.install(definition);
    await service.start();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(
      "unavailable",
      `The service is not running, and will not start at login. ${error.message}
${service.file} was written, but it needs ${service.manager} to run your login session, which a container or \`su\` does not give.
Try again from such a session, or run \`desk start\` under another supervisor. \`desk service uninstall\` removes the file.`,
    );
  }
  const isInTerminal = processesOf(settings).some(
    ({ startedBy, port }) => port && !startedBy,
  );
  if (!isInTerminal) await refuseFailedStart(settings, service);
  await status(output, [
    ...notesOnChatTokens(settings),
    ...(isInTerminal ? ["The service takes over when that process ends."] : []),
    service.manager === "systemd"
      ? "It starts at each login. To have it run from boot and after you log out: loginctl enable-linger"
      : "It starts at each login.",
  ]);
}

export async function uninstall(output: Output): Promise<void> {
  const { settings, service, launcher } = thisDesksService();
  const { manager, file } = service;
  const removed = existsSync(file);
  const notes: string[] = [];
  await stopService(settings, service);
  if (removed) {
    await service.uninstall().catch((error) => {
      if (existsSync(file)) throw error;
      notes.push(`${manager} could not be told. ${messageOf(error)}`);
    });
  }
  removeLauncher(launcher);
  print(output, { manager, file, removed, notes }, () => [
    removed
      ? `The service is stopped, and ${file} is removed. The desk's data stays.`
      : `No service is installed: there is no ${file}.`,
    notes,
  ]);
}
