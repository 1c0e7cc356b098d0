import canonicalize from "canonicalize";
import { sha256 } from "../text/hash.ts";
import type { Call, Workspace } from "./call.ts";
import { keyedHash } from "./fingerprint.ts";

/** Worktrees and processes come and go while a person decides, and a repeat must find the same hold. */
function coveredPart(workspace: Workspace): Workspace {
  return {
    ...workspace,
    worktrees: undefined,
    processes: undefined,
    process_searches: undefined,
    // A fetch changes how a push is described, but not what it sends.
    pushes: workspace.pushes?.map(({ pin }) => ({ pin })),
  };
}

/**
 * A call's scope is the hash of everything that one approval covers. For a queued call, that
 * includes its runtime's execution id.
 */
export function scopeOf(call: Call, executionId?: string): string {
  const covered = {
    agent: call.agent,
    requester: call.requester ?? null,
    connector: call.connector,
    action: call.action,
    account: call.account ?? null,
    args: call.args,
    workspace: call.workspace && coveredPart(call.workspace),
    execution_id: executionId,
  };
  return sha256(canonicalize(covered) as string);
}

export interface Scoped {
  scope: string;
  /** Set if the call has no masked values. Never set on calls that an earlier release stored. */
  isWhole?: true;
}

/**
 * The scope for anyone but the call's agent. With the rest of the call in view, the plain hash
 * would let them guess a masked PIN.
 */
export function shownScope({ scope, isWhole }: Scoped): string {
  return isWhole ? scope : keyedHash(`scope ${scope}`);
}

/**
 * A call's digest is like its scope, but leaves out the workspace and the execution id. So it is
 * the same from any workspace, proxy or job. Pass `scope`, made with no execution id, to avoid
 * hashing the arguments again.
 */
export function digestOf(call: Call, scope?: string): string {
  const known = call.workspace ? undefined : scope;
  return (known ?? scopeOf({ ...call, workspace: undefined })).slice(0, 32);
}
