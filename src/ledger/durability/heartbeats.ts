// A machine can only notice the loss of entries that it has seen. So each running service keeps a
// heartbeat in Redis, which names the server that it last compared its marks with. After a restart
// or a failover, nothing is released until every machine with a heartbeat has checked in again.
import { SECOND } from "../../time/duration.ts";
import type { Step } from "../commit.ts";
import { jsonOf, sideTable } from "../views/table.ts";
import type { Server } from "./server.ts";

const HEARTBEAT_INTERVAL_MS = 10 * SECOND;
const HEARTBEAT_TIMEOUT_MS = 30 * SECOND;

interface Heartbeat {
  /** The id of the process's machine. The name is part of the stored format. */
  witness: string;
  server: string;
  at: number;
}

/** By the id of each process. */
export type Heartbeats = Map<string, Heartbeat>;

export const heartbeats = sideTable<Heartbeat>("roll");

export const removeHeartbeat = (process: string): Step => [
  "put",
  heartbeats.key,
  process,
  "",
];

/** The heartbeats of machines that have not checked in on this server. `ownMachine` has just done so. */
export function absentProcesses(
  all: Heartbeats,
  server: Server,
  ownMachine: string,
): Heartbeats {
  const checkedIn = new Set([ownMachine]);
  for (const beat of all.values()) {
    if (beat.server === server.id) checkedIn.add(beat.witness);
  }
  return new Map([...all].filter(([, beat]) => !checkedIn.has(beat.witness)));
}

/**
 * Renews this process's heartbeat if that is due, and removes the obsolete ones: those from an
 * earlier server whose machine has checked in since, and those that timed out on this server.
 */
export function heartbeatWrites(
  all: Heartbeats,
  server: Server,
  ownMachine: string,
  ownProcess: string,
): Step[] {
  const writes: Step[] = [];
  const own = all.get(ownProcess);
  if (
    own?.server !== server.id ||
    server.now - own.at >= HEARTBEAT_INTERVAL_MS
  ) {
    const beat = { witness: ownMachine, server: server.id, at: server.now };
    writes.push(["put", heartbeats.key, ownProcess, jsonOf(beat)]);
  }
  const absent = absentProcesses(all, server, ownMachine);
  for (const [process, beat] of all) {
    if (process === ownProcess || absent.has(process)) continue;
    const hasTimedOut = server.now - beat.at > HEARTBEAT_TIMEOUT_MS;
    if (beat.server !== server.id || hasTimedOut)
      writes.push(removeHeartbeat(process));
  }
  return writes;
}
