import type { Workspace } from "../../../src/calls/call.ts";
import { type Connection, InvalidReply, send } from "./connection.ts";

/** A decision that an agent or a check leaves for a person, and does not wait for. */
export interface Finding {
  title: string;
  /** Stable within the source. It defaults to the title. */
  key?: string;
  detail?: string;
  url?: string;
  severity?:
    | "P0"
    | "P1"
    | "P2"
    | "P3"
    | "critical"
    | "high"
    | "medium"
    | "low"
    | `SEV${number}`;
  /** `irreversible`, `due_date`, `audit` and `safety_lock` rank higher. */
  kind?: string;
  /** People or groups. */
  for?: string | string[];
  /** Up to 10 answers to offer, each as a button. */
  options?: string[];
}

/** A single finding, which may say where it came from. */
export interface Addition extends Finding {
  /** Only sessions in this project are briefed with its answer. */
  workspace?: Workspace;
}

export interface FindingStatus {
  id: string;
  key: string;
  title: string;
  status: "open" | "acknowledged" | "resolved" | "dropped" | "deferred";
  options?: string[];
  /** The option that it was resolved with. */
  choice?: string;
  /** The source's latest run does not hold it. */
  withdrawn?: boolean;
  workspace?: Workspace;
  deferred_until?: string;
  note?: string;
  decided_by?: string;
  decided_at?: string;
}

export function findingsPath(source: string): string {
  return `/v1/sources/${encodeURIComponent(source)}/findings`;
}

/** A report that was taken with a warning does not reject, so the warning goes where Node's own do. */
export function passOnWarning({ warning }: Record<string, unknown>): void {
  if (typeof warning === "string")
    process.emitWarning(warning, "DecisionDeskWarning");
}

/** The list that the desk gives at `path`, under the name `field`. */
export async function readList<Item>(
  connection: Connection,
  path: string,
  field: string,
): Promise<Item[]> {
  const { body } = await send(connection, { method: "GET", path });
  const list = body[field];
  if (Array.isArray(list)) return list;
  throw new InvalidReply(connection, `has no list of ${field}`);
}

export function readFindings(connection: Connection, source: string) {
  return readList<FindingStatus>(connection, findingsPath(source), "findings");
}
