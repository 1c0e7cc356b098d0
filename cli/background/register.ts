// How `desk start` takes its place among the processes of its desk.
import { existsSync } from "node:fs";
import type { Settings } from "../../src/config/settings.ts";
import { isDataFolderLost } from "../../src/ledger/durability/lost-folder.ts";
import { Refusal } from "../../src/refusal.ts";
import { MINUTE } from "../../src/time/duration.ts";
import type { Role } from "../commands/start.ts";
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
export function startedBy(): DeskProcess["startedBy"] {
  const given = process.env.DESK_STARTED_BY;
  return given === "hook" || given === "service" ? given : undefined;
}

/** A hook's token would mean nothing to a new, empty desk, which would also hide the loss. */
function refuseAnotherDesk({ isUsersOwn, redisUrl, dataDir }: Settings): void {
  const hasData = existsSync(dataDir) && !isDataFolderLost(dataDir);
  if (isUsersOwn && (redisUrl || hasData)) return;
  const cause = isUsersOwn
    ? `Its data folder, ${dataDir}, is gone or was emptied. Restore it, or start afresh with \`desk start\``
    : "Its settings now name another desk. Run `desk start`";
  throw new Refusal("conflict", `${cause} and install the hook again.`);
}

/** A person may run more processes on purpose: with `--only`, or each by hand on its own address. */
function rivalsOf(self: DeskProcess, only: Role[] | undefined): DeskProcess[] {
  if (!self.port) return [];
  return processesOf(self)
    .filter(({ port, isStopping }) => port && !isStopping)
    .filter(
      (other) =>
        (other.port === self.port && other.host === self.host) ||
        (!only && (self.startedBy || other.startedBy)),
    );
}

function refuseBeside(rival: DeskProcess, self: DeskProcess): never {
  const fix =
    self.startedBy === "hook"
      ? "The hook calls another address, so install it again."
      : "`desk login` opens it, and `desk stop` stops it.";
  throw new Refusal(
    "conflict",
    `This desk is already running ${describeProcess(rival)}. ${fix}`,
  );
}

/** Refuses if the desk runs already, except that its service replaces a process that a hook started. */
export function registerProcess(settings: Settings, only?: Role[]) {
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
    rotate();
    setInterval(rotate, MINUTE).unref();
  }
  if (self.startedBy === "hook") refuseAnotherDesk(settings);
  const rivals = rivalsOf(self, only);
  const stays = rivals.find(
    (rival) => self.startedBy !== "service" || rival.startedBy !== "hook",
  );
  if (stays) refuseBeside(stays, self);

  const save = (record: DeskProcess) => {
    try {
      saveRecord(record);
      return true;
    } catch {
      // A container may have no home folder. What started the desk then stops it.
      return false;
    }
  };
  if (save(self)) process.on("exit", () => removeRecord(self));
  return {
    takeOver: () => Promise.all(rivals.map(endProcess)),
    markStopping: () => save({ ...self, isStopping: true }),
  };
}
