// A hook starts the user's own desk if it finds it stopped. This file is loaded only then, and is
// not part of the hook's bundle.
import { spawn } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { lock } from "proper-lockfile";
import { hostAndPortOf } from "../../src/config/address.ts";
import { isListening } from "../../src/config/listening.ts";
import { userFolder } from "../../src/config/user-folder.ts";
import { Refusal } from "../../src/refusal.ts";
import { shorten } from "../../src/text/shorten.ts";
import { SECOND } from "../../src/time/duration.ts";
import { PROGRAM } from "./launcher.ts";
import { logsOf, openLog } from "./logs.ts";
import { isAlive, recordedProcesses, waitUntil } from "./processes.ts";
import { OWN_SERVICE, systemService } from "./service-manager.ts";

/** Less than the 30 seconds that an agent gives its shortest hook. */
const START_TIMEOUT_MS = 25 * SECOND;
const SERVICE_TIMEOUT_MS = 4 * SECOND;
const RETRY_AFTER_MS = 10 * SECOND;
const STALE_LOCK_MS = 5 * SECOND;

type Variables = Record<string, string>;

const changedAt = (path: string) =>
  statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const isUp = (url: string) => isListening(hostAndPortOf(url));

function processesAt(url: string, env: Variables) {
  const { port } = hostAndPortOf(url);
  return recordedProcesses(env).filter(
    (one) => one.port === port && !one.isStopping,
  );
}

/** A refusal that quotes what the last start printed as it failed. */
function startFailure(env: Variables): Refusal {
  const { errors, output } = logsOf(OWN_SERVICE, env);
  const cause = shorten(readFileSync(errors, "utf8").trim(), 1500);
  return new Refusal(
    "unavailable",
    `The desk is stopped, and could not be started. ${cause || `Its log is ${output}.`}`,
  );
}

/** A start that has just failed would fail again, unless the desk's files were edited since. */
function hasJustFailed(env: Variables): boolean {
  const { errors } = logsOf(OWN_SERVICE, env);
  const last = statSync(errors, { throwIfNoEntry: false });
  if (!last?.size || Math.abs(Date.now() - last.mtimeMs) > RETRY_AFTER_MS)
    return false;
  const config = userFolder("config", env);
  const files = readdirSync(config, { recursive: true, encoding: "utf8" });
  return [...files, ".", join(userFolder("state", env), "data")].every(
    (file) => changedAt(resolve(config, file)) <= last.mtimeMs,
  );
}

/** The desk inherits no variable, folder, process group or open file from the agent. */
function spawnDesk(url: string, env: Variables) {
  const { folder, output, errors } = logsOf(OWN_SERVICE, env);
  const port = String(hostAndPortOf(url).port);
  rmSync(errors, { force: true });
  return spawn(process.execPath, ["--no-warnings", PROGRAM, "start"], {
    cwd: folder,
    env: { ...env, DESK_PORT: port, DESK_STARTED_BY: "hook" },
    detached: true,
    stdio: ["ignore", openLog(output), openLog(errors)],
  });
}

/** Only the hook that holds the lock gets here. It returns when the desk listens, or time is up. */
async function start(url: string, env: Variables, deadline: number) {
  const isStarting = () => processesAt(url, env).some(isAlive);
  /** Waits while a start is in progress. False if it ended, or there was none, and the desk is still down. */
  async function waitForStart(isInProgress: () => boolean) {
    const hasEnded = async () => !isInProgress() || (await isUp(url));
    const inTime = await waitUntil(hasEnded, deadline - Date.now());
    return !inTime || isUp(url);
  }

  if (await waitForStart(isStarting)) return;
  if (hasJustFailed(env)) throw startFailure(env);

  const service = systemService(OWN_SERVICE, env);
  if (existsSync(service.file)) {
    // If the service fails to start the desk, the direct start below succeeds or reports the cause.
    let isRefused = false;
    service.start().catch(() => {
      isRefused = true;
    });
    await waitUntil(() => isRefused || isStarting(), SERVICE_TIMEOUT_MS);
    if (await waitForStart(isStarting)) return;
  }

  const child = spawnDesk(url, env);
  const runs = () => child.exitCode === null && child.signalCode === null;
  // The child exits if a person's `desk start` came first, so that process is waited for too.
  if (!(await waitForStart(() => runs() || isStarting())))
    throw startFailure(env);
}

/** Returns once the desk listens at `url`, and refuses with the cause if it will not. */
export async function startOwnDesk(url: string, env: Variables): Promise<void> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  const { folder, output } = logsOf(OWN_SERVICE, env);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const startUnlessLocked = async () => {
    if (await isUp(url)) return true;
    const release = await lock(folder, {
      lockfilePath: join(folder, "start.lock"),
      stale: STALE_LOCK_MS,
      onCompromised: () => {},
    }).catch((error) => {
      if (error.code !== "ELOCKED") throw error;
    });
    if (!release) return false;
    await start(url, env, deadline).finally(() => release().catch(() => {}));
    return isUp(url);
  };
  if (await waitUntil(startUnlessLocked, START_TIMEOUT_MS)) return;
  throw new Refusal(
    "unavailable",
    `The desk was stopped, and is still starting. Repeat the call in a moment. Its log is ${output}.`,
  );
}

/** Whether the desk's process ended without being asked to. */
export function hasCrashed(url: string, env: Variables): boolean {
  return processesAt(url, env).some((one) => !isAlive(one));
}
