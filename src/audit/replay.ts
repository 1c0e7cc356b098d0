import { isLost } from "../calls/lost.ts";
import { PAUSE_RULE } from "../holds/pauses.ts";
import { readsLost } from "../policy/condition.ts";
import type { Policy, Rule } from "../policy/policy.ts";
import { placeOf, type Verdict } from "../policy/verdict.ts";
import { judge } from "../verdict/judge.ts";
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

/** What another policy would have said. Undefined for a call that a pause decided. */
export function replay(policy: Policy, call: CallRow): Replayed | undefined {
  if (call.rule === PAUSE_RULE) return undefined;
  const { args, verdict: was } = call;
  const blind: Verdict["reason"][] = [];
  const onTried = ({ reason, conditions }: Rule) => {
    const isBlind = (path: string) => !args || isLost(args, path.split("."));
    const lacksInput =
      reason.tested.some(isBlind) ||
      conditions.some((one) => !args || readsLost(one, { ...call, args }));
    if (lacksInput) blind.push(reason);
  };
  const { verdict: now, reason } = judge(
    { ...call, args: args ?? {} },
    { policy, isQueued: call.queued, onTried },
  );
  const deciding = blind[0] ?? reason;
  const row = { was, rule: deciding.rule, place: placeOf(deciding), call };
  if (blind.length > 0) return { change: "cannot tell", ...row };

  const step = STRICTNESS[now] - STRICTNESS[was];
  const change = step === 0 ? "same" : step < 0 ? "loosened" : "tightened";
  return { change, now, ...row };
}
