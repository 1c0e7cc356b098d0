import canonicalize from "canonicalize";
import { sha256 } from "../text/hash.ts";
import type { Call } from "./call.ts";

/** What one approval covers. A call from the queue adds its runtime's own execution id. */
export function scopeOf(call: Call, executionId?: string): string {
  const covered = {
    agent: call.agent,
    requester: call.requester ?? null,
    connector: call.connector,
    action: call.action,
    account: call.account ?? null,
    args: call.args,
    workspace: call.workspace,
    execution_id: executionId,
  };
  return sha256(canonicalize(covered) as string);
}

/**
 * Equal for the same call wherever it comes from: any workspace, a proxy that knows none, or any job on the queue.
 * Give the call's `scope`, with no execution id in it, to spare a second pass over its arguments.
 */
export function digestOf(call: Call, scope?: string): string {
  const known = call.workspace ? undefined : scope;
  return (known ?? scopeOf({ ...call, workspace: undefined })).slice(0, 32);
}
