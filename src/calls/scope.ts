import canonicalize from "canonicalize";
import { sha256 } from "../text/hash.ts";
import type { Call } from "./call.ts";
import { keyedHash } from "./fingerprint.ts";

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

/** A stored call's scope. Calls that an earlier release stored do not say whether they are whole. */
export interface Scoped {
  scope: string;
  /** Nothing that the scope covers is masked. */
  isWhole?: true;
}

/** For all but the call's own agent. With the rest of a call in sight, its plain hash would give away a masked PIN. */
export function shownScope({ scope, isWhole }: Scoped): string {
  return isWhole ? scope : keyedHash(`scope ${scope}`);
}

/**
 * Equal for the same call wherever it comes from: any workspace, a proxy that knows none, or any job on the queue.
 * Give the call's `scope`, with no execution id in it, to spare a second pass over its arguments.
 */
export function digestOf(call: Call, scope?: string): string {
  const known = call.workspace ? undefined : scope;
  return (known ?? scopeOf({ ...call, workspace: undefined })).slice(0, 32);
}
