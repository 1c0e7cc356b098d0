// A pass is a call that ran without a hold, but was stored before its answer: the use of a grant,
// or a call under a limit. It has an id, for its outcome and for the audit.

import type { Args, Call } from "../calls/call.ts";
import type { Scoped } from "../calls/scope.ts";
import type { Reason } from "../policy/verdict.ts";
import { type Answer, reasonText, ruleOf } from "./answer.ts";
import type { Release } from "./events.ts";
import type { StoredVerdict, Use } from "./hold.ts";

/** Agent text in it is masked but not escaped. Its arguments are stored as a hold's are. */
export interface AllowedCall extends Omit<Call, "args">, Scoped, Use {
  id: string;
  session?: string;
  ruling: Pick<StoredVerdict, "risk" | "policy"> & { reason: Reason };
  /** The grants that it used, and who made them. Each part of a command may have its own. */
  grants?: { id: string; by: string }[];
  outcome?: { at: number; ok: boolean; detail?: string };
}

export type AllowedCallEvent = { at: number } & (
  | ({
      type: "call.passed";
      pass: AllowedCall;
      args: Args;
      /** It has a key. Ledger format 2 did not say so. */
      isRepeatable?: true;
    } & Pick<Release, "handsOver">)
  /** A block came after it. This deletes its key, so that a retry cannot replay the yes. */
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
  const { id, scope, grants, ruling } = pass;
  return {
    status: statusOfAllowedCall(pass),
    execution_id: id,
    scope,
    grant: grants?.[0]?.id,
    decided_by: grantMakersOf(pass).join(", ") || undefined,
    reason: grants ? undefined : reasonText(ruling.reason),
    rule: ruleOf(ruling.reason),
  };
}
