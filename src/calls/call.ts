import type { JsonObject } from "../input/json.ts";

export type Args = JsonObject;

export const RISKS = ["read", "write", "destructive"] as const;
export type Risk = (typeof RISKS)[number];

/** Where the agent works, as its process and its checkout say. */
export interface Workspace {
  root: string;
  home?: string;
  /** Absent when it cannot be told. */
  branch?: string;
}

/** What an agent wants to do. */
export interface Call {
  agent: string;
  /** The person who started the work, where a token or the queue vouches for it. */
  requester?: string;
  connector: string;
  action: string;
  account?: string;
  args: Args;
  risk?: Risk;
  workspace?: Workspace;
  /** It has the form in which a coding agent's hook asks about an MCP tool. */
  hook?: true;
}

export function toolOf(call: Pick<Call, "connector" | "action">): string {
  return `${call.connector}.${call.action}`;
}
