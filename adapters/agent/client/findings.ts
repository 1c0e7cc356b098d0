import type { Workspace } from "../../../src/calls/call.ts";
import type { Connection, Request } from "./connection.ts";
import { send } from "./http.ts";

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

/** A finding that is added on its own, outside a run. */
export interface Addition extends Finding {
  /** Only new sessions in this project are told its answer. */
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
  /** True if the source's latest run left it out. */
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

/** The desk may accept findings with a warning, which is emitted as a process warning. */
export async function sendFindings(connection: Connection, request: Request) {
  const { body } = await send(connection, request);
  if (typeof body.warning === "string")
    process.emitWarning(body.warning, "DecisionDeskWarning");
  return body;
}
