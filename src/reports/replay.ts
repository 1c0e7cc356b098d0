import { readsLostArgument } from "../gate/verdict/rejudge.ts";
import type { Simulation } from "../gate/verdict/simulation.ts";
import { PAUSE_RULE } from "../holds/pauses.ts";
import { REJECTED_RULE } from "../holds/rejection.ts";
import type { Rule } from "../policy/policy.ts";
import { placeOf, type Verdict } from "../policy/verdict.ts";
import type { CallRow } from "./call-rows.ts";

const STRICTNESS = { allow: 0, ask: 1, block: 2 };

export interface Replayed {
  change: "loosened" | "tightened" | "cannot tell" | "same";
  was: Verdict["verdict"];
  /** Absent if the change is "cannot tell". */
  now?: Verdict["verdict"];
  /** The rule that would decide, or else the first that reads an argument which was not stored. */
  rule: string;
  place: string;
  call: CallRow;
}

export type ChangeCounts = Record<Replayed["change"], number>;

export function noChanges(): ChangeCounts {
  return { loosened: 0, tightened: 0, "cannot tell": 0, same: 0 };
}

/** Such as `3 loosened, 40 unchanged`. */
export function describeChanges({ same, ...changes }: ChangeCounts): string {
  const changed = Object.entries(changes)
    .filter(([, calls]) => calls > 0)
    .map(([change, calls]) => `${calls} ${change}`);
  return [...changed, `${same} unchanged`].join(", ");
}

/**
 * What another policy would have said of a call. Undefined if a pause or an earlier denial held it.
 * Calls must come oldest first, since each one that would run counts against the limits.
 */
export function replay(
  simulation: Simulation,
  call: CallRow,
): Replayed | undefined {
  if (call.rule === PAUSE_RULE || call.rule === REJECTED_RULE) return undefined;
  const { args = {}, verdict: was } = call;
  let unsure: Rule | undefined;
  const onTried = (rule: Rule) => {
    if (readsLostArgument(rule, call)) unsure ??= rule;
  };
  const judged = simulation.judge({ ...call, args }, Date.parse(call.at), {
    queue: call.queued ? { acceptsAllow: call.accepts_allow } : undefined,
    onTried,
  });
  const { reason } = unsure ?? judged;
  const result = { was, rule: reason.rule, place: placeOf(reason), call };
  if (unsure) return { change: "cannot tell", ...result };

  // If a grant let the call run and would still be offered, assume that the person makes it again.
  const now =
    judged.offer && call.grant && was === "allow" ? was : judged.verdict;
  if (now === was) return { change: "same", now, ...result };
  const change = STRICTNESS[now] < STRICTNESS[was] ? "loosened" : "tightened";
  return { change, now, ...result };
}
