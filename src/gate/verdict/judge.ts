// The verdict on a call: the policy's, made stricter by any pause, by spent limits and by the queue.

import type { Call } from "../../calls/call.ts";
import { type Grant, grantsCovering } from "../../grants/grant.ts";
import { excessOf, type UsageSnapshot } from "../../grants/limits.ts";
import {
  mustAskPerson,
  type QueueJob,
  type StoredVerdict,
} from "../../holds/hold.ts";
import type { ActivePause } from "../../holds/pauses.ts";
import { evaluate } from "../../policy/evaluate.ts";
import { nameOfLimit } from "../../policy/limit.ts";
import type { Policy, Rule } from "../../policy/policy.ts";
import { routeOf } from "../../policy/route.ts";
import type { Reason, Verdict } from "../../policy/verdict.ts";
import { shortHash } from "../../text/hash.ts";
import { mayAnyEditPass } from "./editing.ts";
import { offerOf } from "./offer.ts";

/** Everything besides the call that a verdict depends on. */
export interface Circumstances {
  policy: Policy;
  /** The pause that covers the call. */
  pause?: ActivePause;
  /** Set if the call came over the queue. Without `acceptsAllow`, its runtime has already chosen to ask. */
  queue?: Pick<QueueJob, "acceptsAllow">;
  /** What is spent of the call's limits. Without it, nothing is. */
  spending?: UsageSnapshot;
  /** Why the call's hold was opened. If a limit was the cause, it stays so while the call is held. */
  heldFor?: Reason;
  /** Called for each rule whose `match` fits the call, until one decides. */
  onTried?: (rule: Rule, applies: boolean) => void;
}

export interface Judged extends Verdict, StoredVerdict {
  /** The rule with limits that fits the call. Its limits must be charged if the call runs. */
  limited?: Rule;
  /** The pause that covers the call. */
  pause?: ActivePause;
}

export const QUEUE_RULE = "queue";

const ASKED_BY_RUNTIME = {
  line: undefined,
  rule: QUEUE_RULE,
  description: undefined,
  why: "the agent's runtime asked for approval",
};

/** Every surface gets its verdict here. A pause or the queue can only make the policy's verdict stricter. */
export function judge(call: Call, circumstances: Circumstances): Judged {
  const judged = judgeAsSent(call, circumstances);
  const { quorum, editable } = judged.terms;
  if (
    quorum > 1 &&
    editable &&
    !mayAnyEditPass(circumstances.policy, call, editable)
  )
    judged.noEditPasses = true;
  return judged;
}

function judgeAsSent(call: Call, circumstances: Circumstances): Judged {
  const { policy, pause, queue, onTried, spending, heldFor } = circumstances;
  const mustAsk = mustAskPerson(circumstances);
  let limited: Rule | undefined;
  const ofPolicy = evaluate(policy, call, {
    onTried,
    excessOf(rule) {
      limited = rule;
      return heldFor?.limit
        ? heldFor.why
        : excessOf(policy, rule, call, spending);
    },
  });
  // A rule that offers a grant has no quorum. But if it is unsure whether that rule fits, the
  // call can get the quorum of a rule below it.
  const isGrantable =
    ofPolicy.verdict === "ask" &&
    !mustAsk &&
    !ofPolicy.reason.limit &&
    ofPolicy.terms.quorum === 1;
  const { offer, always } = (isGrantable && offerOf(policy, call)) || {};
  const judged: Judged = {
    policy: policy.hash,
    limited,
    pause,
    ...ofPolicy,
    ...(always && { verdict: "allow", reason: always, terms: policy.terms }),
  };
  const { verdict, reason } = judged;
  if (queue) judged.route = hashOfRoute(policy, call);
  if (verdict === "block") return judged;
  if (pause?.block) {
    return { ...judged, verdict: "block", reason: pause.reason };
  }
  if (verdict === "ask") return offer ? { ...judged, offer } : judged;
  // The policy allows the call, but a pause or the queue turns that into an ask.
  if (!pause && !mustAsk) return judged;
  if (mustAsk) judged.isAllowPassedOver = true;
  const asking = mustAsk ? nextAskingRule(call, circumstances) : undefined;
  const why = pause?.reason ?? { ...reason, ...ASKED_BY_RUNTIME };
  return { ...judged, reason: why, ...asking, verdict: "ask" };
}

/**
 * The verdict of the rule that would ask about the call if none allowed it, so that an allow rule
 * does not take a job away from its approvers. A block below the allow rule was never meant for it.
 */
function nextAskingRule(call: Call, { policy, onTried }: Circumstances) {
  let isAsked = false;
  const verdict = evaluate(policy, call, {
    onlyAsking: true,
    onTried(rule, applies) {
      isAsked ||= applies;
      onTried?.(rule, applies);
    },
  });
  return isAsked ? verdict : undefined;
}

/** The grants, among those in force, that let an asked call run. During a pause, none does. */
export function grantsFor<Made extends Pick<Grant, "offer">>(
  { offer, pause }: Judged,
  inForce: Made[],
): Made[] | undefined {
  return offer && !pause ? grantsCovering(offer, inForce) : undefined;
}

export function toStore(judged: Judged): StoredVerdict {
  const { risk, reason, terms, policy, route, offer } = judged;
  const { noEditPasses, isAllowPassedOver } = judged;
  const marks = { noEditPasses, isAllowPassedOver };
  return { risk, reason, terms, policy, route, offer, ...marks };
}

/** Changes with any edit of the policy that could change its verdict on this agent's use of this tool. */
export function hashOfRoute(policy: Policy, call: Call): string {
  const { barred, sensitive, risk, rules } = routeOf(policy, call);
  const meanings = rules.map(
    ({ verdict, callers, conditions, limits, terms }) => [
      verdict,
      callers.map(({ field, patterns }) => [field, patterns]),
      conditions.map(({ label, patterns, kinds, traits }) => [
        label,
        patterns,
        kinds,
        traits?.listed,
      ]),
      limits.map(nameOfLimit),
      terms,
    ],
  );
  const defaults = [
    policy.defaultMode,
    policy.terms,
    policy.effectSettings.hash,
    ...policy.always.map(({ reason }) => reason.rule),
  ];
  return shortHash(
    JSON.stringify([!barred, !sensitive, risk, meanings, defaults]),
  );
}
