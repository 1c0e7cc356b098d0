import type { Call } from "../calls/call.ts";
import { isRedacted } from "../calls/redacted.ts";
import type { Rehearsal } from "../gate/verdict/rehearsal.ts";
import { PAUSE_RULE } from "../holds/pauses.ts";
import { REJECTED_RULE } from "../holds/rejection.ts";
import { readsLost } from "../policy/match/condition.ts";
import type { Rule } from "../policy/policy.ts";
import { placeOf, type Verdict } from "../policy/verdict.ts";
import type { CallRow } from "./call-rows.ts";

const STRICTNESS = { allow: 0, ask: 1, block: 2 };

export interface Replayed {
  change: "loosened" | "tightened" | "cannot tell" | "same";
  was: Verdict["verdict"];
  /** Absent when it cannot be told. */
  now?: Verdict["verdict"];
  /** The rule that would decide, or the one that reads what was not kept. */
  rule: string;
  place: string;
  call: CallRow;
}

/** Whether the rule reads something of the call that the record did not keep. */
export function isBlindTo(
  { reason, conditions }: Rule,
  call: CallRow,
): boolean {
  const { args } = call;
  return (
    reason.tested.some((path) => !args || isRedacted(args, path.split("."))) ||
    conditions.some((one) => !args || readsLost(one, { ...call, args }))
  );
}

/**
 * What another policy would have said. Undefined for a call that a pause or an earlier refusal held.
 * Calls must come oldest first, since each that would run spends its limits.
 */
export function replay(
  rehearsal: Rehearsal,
  call: CallRow,
): Replayed | undefined {
  if (call.rule === PAUSE_RULE || call.rule === REJECTED_RULE) return undefined;
  const { args = {}, verdict: was } = call;
  const blind: Verdict["reason"][] = [];
  const onTried = (rule: Rule) => {
    if (isBlindTo(rule, call)) blind.push(rule.reason);
  };
  const { verdict, reason, offer } = rehearsal.judge(
    call.args ? (call as Call) : { ...call, args },
    Date.parse(call.at),
    { isQueued: call.queued, onTried },
  );
  // Where a grant could still be made, the person would have made it again.
  const now = offer && call.grant && was === "allow" ? was : verdict;
  const deciding = blind[0] ?? reason;
  const { rule } = deciding;
  const place = placeOf(deciding);
  if (blind.length > 0)
    return { change: "cannot tell", was, rule, place, call };

  const step = STRICTNESS[now] - STRICTNESS[was];
  const change = step === 0 ? "same" : step < 0 ? "loosened" : "tightened";
  return { change, now, was, rule, place, call };
}
