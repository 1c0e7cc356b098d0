import type { Call } from "../calls/call.ts";
import type { StoredVerdict } from "../holds/hold.ts";
import { type Pause, reasonOfPause } from "../holds/pauses.ts";
import { evaluate } from "../policy/evaluate.ts";
import type { Policy, Rule } from "../policy/policy.ts";
import type { Verdict } from "../policy/verdict.ts";

/** All that a verdict depends on, beside the call. */
export interface Circumstances {
  policy: Policy;
  /** The pause that covers the call. */
  pause?: Pause;
  /** The call came over the queue, so its runtime has already chosen to ask. */
  isQueued?: boolean;
  /** Hears of each rule whose `match` fits, until the search ends. */
  onTried?: (rule: Rule, applies: boolean) => void;
}

export interface Judged extends Verdict, StoredVerdict {}

export const QUEUE_RULE = "queue";

const ASKED_BY_RUNTIME = {
  line: undefined,
  rule: QUEUE_RULE,
  description: undefined,
  why: "the agent's runtime asked for approval",
};

/** The whole verdict, for every surface. A pause and the queue only ever tighten the policy's. */
export function judge(call: Call, circumstances: Circumstances): Judged {
  const { policy, pause, isQueued, onTried } = circumstances;
  const { verdict, risk, reason, terms } = evaluate(policy, call, onTried);
  const judged = { verdict, risk, reason, terms, policy: policy.hash };
  if (verdict === "block") return judged;
  if (pause?.block) {
    return { ...judged, verdict: "block", reason: reasonOfPause(pause) };
  }
  if (verdict === "ask" || !(pause || isQueued)) return judged;
  const why = pause ? reasonOfPause(pause) : { ...reason, ...ASKED_BY_RUNTIME };
  return { ...judged, verdict: "ask", reason: why };
}

export function toStore(judged: Judged): StoredVerdict {
  const { risk, reason, terms, policy, maskedAnswers } = judged;
  return { risk, reason, terms, policy, maskedAnswers };
}
