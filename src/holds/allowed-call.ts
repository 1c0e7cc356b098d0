// A call that ran without being held, but was stored before its answer because a limit or a grant
// had to count it, or because a job must get its decision. Its id serves the outcome report and the
// audit. Stored names call it a "pass". Other allowed calls go only to the call log.

import type { Args, Call } from "../calls/call.ts";
import type { Scoped } from "../calls/scope.ts";
import type { Reason } from "../policy/verdict.ts";
import { type Answer, iso, reasonText, ruleOf } from "./answer.ts";
import type { Release } from "./events.ts";
import type { Hold, QueueJob, StoredVerdict, Use } from "./hold.ts";

/** Text from the agent is masked but not escaped. The arguments are stored apart, like a hold's. */
export interface AllowedCall
  extends Omit<Call, "args">,
    Pick<Hold, "id" | "session" | "context" | "display" | "headline">,
    Scoped,
    Use {
  ruling: Pick<StoredVerdict, "risk" | "policy"> & { reason: Reason };
  /** The grants that it used, and who made them. Each part of a shell command may use a different one. */
  grants?: { id: string; by: string }[];
  /** Set for a job, whose runtime must not start the call after `validUntil`. */
  queue?: QueueJob & { validUntil: number };
  outcome?: { at: number; ok: boolean; detail?: string };
}

export type AllowedCallEvent = { at: number } & (
  | ({
      type: "call.passed";
      pass: AllowedCall;
      args: Args;
      /** Set if it has an idempotency key. Absent in ledger format 2. */
      isRepeatable?: true;
    } & Pick<Release, "handsOver">)
  /** The call was blocked afterwards. This deletes its key, so that a retry cannot replay the yes. */
  | { type: "call.sealed"; id: string }
  | { type: "call.reported"; id: string; ok: boolean; detail?: string }
);

export function idOfAllowedCall(event: AllowedCallEvent): string {
  return event.type === "call.passed" ? event.pass.id : event.id;
}

export function evolveAllowedCall(
  pass: AllowedCall | undefined,
  event: AllowedCallEvent,
) {
  if (event.type === "call.passed") return event.pass;
  if (event.type === "call.sealed") return pass && { ...pass, key: undefined };
  const { at, ok, detail } = event;
  return pass && { ...pass, outcome: { at, ok, detail } };
}

export function statusOfAllowedCall({ outcome }: AllowedCall) {
  if (!outcome) return "allowed";
  return outcome.ok ? "succeeded" : "failed";
}

export type AllowedCallStatus = ReturnType<typeof statusOfAllowedCall>;

export function grantMakersOf({ grants = [] }: AllowedCall): string[] {
  return [...new Set(grants.map(({ by }) => by))];
}

export function answerOfAllowedCall(pass: AllowedCall): Answer {
  const { id, scope, grants, ruling, queue } = pass;
  return {
    status: statusOfAllowedCall(pass),
    execution_id: id,
    scope,
    grant: grants?.[0]?.id,
    decided_by: grantMakersOf(pass).join(", ") || undefined,
    decided_at: queue && iso(pass.at),
    valid_until: queue && iso(queue.validUntil),
    reason: grants ? undefined : reasonText(ruling.reason),
    rule: ruleOf(ruling.reason),
  };
}

export function isHold(call: Hold | AllowedCall): call is Hold {
  return "state" in call;
}
