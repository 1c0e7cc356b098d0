import type { Json } from "../calls/call.ts";
import { MASK } from "../calls/masking.ts";
import { PAUSE_RULE } from "../calls/pauses.ts";
import { CUT } from "../ledger/call-log.ts";
import { evaluate } from "../policy/evaluate.ts";
import type { Policy } from "../policy/policy.ts";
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

/** Whether the record lacks some of what stood at this dot path. */
export function isLost(value: Json | undefined, path: string[]): boolean {
  if (typeof value === "string")
    return value.includes(MASK) || value.endsWith(CUT);
  if (typeof value !== "object" || value === null) return false;
  const [key, ...rest] = path;
  if (Array.isArray(value)) {
    if (key !== undefined && /^\d+$/.test(key))
      return isLost(value[Number(key)], rest);
    return key !== "length" && value.some((one) => isLost(one, path));
  }
  // A condition on `to` reads `cc` and `bcc` too.
  const keys =
    key === "to"
      ? Object.keys(value).filter((one) => /^(to|b?cc)$/i.test(one))
      : [key];
  return keys.some(
    (one) => one && Object.hasOwn(value, one) && isLost(value[one], rest),
  );
}

/** What another policy would have said. Undefined for a call that a pause decided. */
export function replay(policy: Policy, call: CallRow): Replayed | undefined {
  if (call.rule === PAUSE_RULE) return undefined;
  const { args, verdict: was } = call;
  const blind: Verdict["reason"][] = [];
  const { verdict, reason } = evaluate(
    policy,
    { ...call, args: args ?? {} },
    (rule) => {
      const { tested } = rule.reason;
      if (tested.some((path) => !args || isLost(args, path.split("."))))
        blind.push(rule.reason);
    },
  );
  const deciding = blind[0] ?? reason;
  const row = { was, rule: deciding.rule, place: placeOf(deciding), call };
  if (blind.length > 0) return { change: "cannot tell", ...row };

  // The policy never waves a queued call through.
  const now = call.queued && verdict === "allow" ? "ask" : verdict;
  const step = STRICTNESS[now] - STRICTNESS[was];
  const change = step === 0 ? "same" : step < 0 ? "loosened" : "tightened";
  return { change, now, ...row };
}
