// Records a `desk start` process, and keeps the same desk from running twice by accident.
import { existsSync } from "node:fs";
import type { Settings } from "../../src/config/settings.ts";
import { isDataFolderLost } from "../../src/ledger/durability/lost-folder.ts";
import { Refusal } from "../../src/refusal.ts";
import { MINUTE } from "../../src/time/duration.ts";
import { runPeriodically } from "../../src/time/periodic.ts";
import { rotateLogs } from "./logs.ts";
import {
  type DeskProcess,
  describeProcess,
  endProcess,
  processesOf,
  removeRecord,
  saveRecord,
  startTimeOf,
} from "./processes.ts";
import { serviceName } from "./service-manager.ts";

export type Registration = ReturnType<typeof registerProcess>;

/** DESK_STARTED_BY is set by the hook and by the service's file, never by a person. */
function startedBy(): DeskProcess["startedBy"] {
  const given = process.env.DESK_STARTED_BY;
  return given === "hook" || given === "service" ? given : undefined;
}

/** A hook must not start a new, empty desk, which would not know its token and would hide the loss. */
function requireHooksOwnDesk({
  isUsersOwn,
  redisUrl,
  dataDir,
}: Settings): void {
  const hasData = existsSync(dataDir) && !isDataFolderLost(dataDir);
  if (isUsersOwn && (redisUrl || hasData)) return;
  const cause = isUsersOwn
    ? `Its data folder, ${dataDir}, is gone or was emptied. Restore it, or start afresh with \`desk start\``
    : "Its settings now name another desk. Run `desk start`";
  throw new Refusal("conflict", `${cause} and install the hook again.`);
}

/** A person may run several processes on purpose: with `--only`, or each by hand on its own address. */
function conflictingProcesses(
  self: DeskProcess,
  hasAllRoles: boolean,
): DeskProcess[] {
  if (!self.port) return [];
  return processesOf(self).filter((other) => {
    if (!other.port || other.isStopping) return false;
    const hasSameAddress = other.port === self.port && other.host === self.host;
    return (
      hasSameAddress || (hasAllRoles && (self.startedBy || other.startedBy))
    );
  });
}

function alreadyRunning(other: DeskProcess, self: DeskProcess): Refusal {
  const fix =
    self.startedBy === "hook"
      ? "The hook calls another address, so install it again."
      : "`desk login` opens it, and `desk stop` stops it.";
  return new Refusal(
    "conflict",
    `This desk is already running ${describeProcess(other)}. ${fix}`,
  );
}

/** A container may have no home folder. The process then has no record, and its supervisor stops it. */
function tryToSave(record: DeskProcess): boolean {
  try {
    saveRecord(record);
    return true;
  } catch {
    return false;
  }
}

/** Refuses if the desk is already running, except that its service may replace a process that a hook started. */
export function registerProcess(settings: Settings, only?: string[]) {
  const self: DeskProcess = {
    pid: process.pid,
    startTime: startTimeOf(process.pid),
    dataDir: settings.dataDir,
    url: settings.serviceUrl,
    host: settings.host,
    port: only && !only.includes("api") ? undefined : settings.port,
    startedBy: startedBy(),
  };
  if (self.startedBy) {
    const rotate = () => rotateLogs(serviceName(settings));
    void runPeriodically(MINUTE, rotate, () => {}).runNow();
  }
  if (self.startedBy === "hook") requireHooksOwnDesk(settings);
  const conflicting = conflictingProcesses(self, !only);
  for (const other of conflicting) {
    if (self.startedBy !== "service" || other.startedBy !== "hook")
      throw alreadyRunning(other, self);
  }

  if (tryToSave(self)) process.on("exit", () => removeRecord(self));
  return {
    isStartedByPerson: !self.startedBy,
    stopReplaced: () => Promise.all(conflicting.map(endProcess)),
    markStopping: () => tryToSave({ ...self, isStopping: true }),
  };
}
