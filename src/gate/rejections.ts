// A person's no outweighs every rule and grant. These functions say which calls it reaches.

import type { Call } from "../calls/call.ts";
import { maskArgs } from "../calls/masking.ts";
import type { Hold } from "../holds/hold.ts";
import type { Offer } from "../holds/offer.ts";
import {
  isApprovedAsSent,
  type RejectedCall,
  wasAllowedByPolicy,
  wasRejected,
} from "../holds/rejection.ts";
import type { Policy } from "../policy/policy.ts";
import { similarityTest, subjectKeysOf } from "./similarity.ts";
import type { State } from "./state.ts";

/** Whether a person has rejected this exact call, and nobody has approved it since. */
export function isRejected(state: State): boolean {
  const { request, hold, rejections } = state;
  if ((hold && wasRejected(hold)) || rejectedTwin(state)) return true;
  // The digest also finds a rejection from another workspace or from the queue.
  return rejections.some(
    ({ digest, approvedSince }) => digest === request.digest && !approvedSince,
  );
}

/**
 * Each job has a scope of its own, so it has no previous hold to inherit a rejection from. This is
 * the hold of the same call that it inherits from instead, unless an approval has come since.
 */
export function rejectedTwin({ request, twins }: State): Hold | undefined {
  if (!request.queue) return undefined;
  const same = twins.filter(({ digest }) => digest === request.digest);
  const approvals = same
    .filter((twin) => "use" in twin.state && isApprovedAsSent(twin))
    .map(lastActedAt);
  return same.find(
    (twin) =>
      wasRejected(twin) && approvals.every((at) => at <= lastActedAt(twin)),
  );
}

function lastActedAt({ state, votes, reopened, openedAt }: Hold): number {
  if (state.status === "denied") return state.denial.at;
  return Math.max(openedAt, reopened?.at ?? 0, votes.at(-1)?.at ?? 0);
}

/**
 * Whether the call is a near copy of one that the policy allowed but a person rejected, as can
 * happen during a pause. No rule would stop such a copy, so it would get round the person's no.
 */
export function isCopyOfRejected(state: State): boolean {
  // A reopened hold can move to another rule, so what was true at the rejection counts too.
  const rejected = notOverruled(state).filter(
    ({ hold, wasAllowed }) => wasAllowed || wasAllowedByPolicy(hold),
  );
  if (rejected.length === 0) return false;
  const call = maskedCallOf(state);
  const isSimilar = similarityTest(state.policy, call);
  return rejected.some(({ args }) => isSimilar(args, subjectKeysOf(call.args)));
}

/** The rejected holds that this request is another try at. Pass the `offer` when a grant is in question. */
export function similarRejected(state: State, offer?: Offer): Hold[] {
  const rejected = notOverruled(state);
  if (rejected.length === 0) return [];
  return similarAmong(state.policy, maskedCallOf(state), rejected, offer);
}

/**
 * Those of the `rejected` calls that `call`, whose arguments are masked, is another try at. After a
 * denial it is enough to share a subject, such as a recipient, unless the grant on `offer` is for
 * that subject. After an edit or an undo, the call must be a near copy.
 */
export function similarAmong(
  policy: Policy,
  call: Call,
  rejected: RejectedCall[],
  offer?: Offer,
): Hold[] {
  const isSimilar = similarityTest(policy, call);
  const granted = offer?.same.map(([path]) => path);
  const discountedFor = ({ state }: Hold) =>
    state.status === "denied" ? granted : subjectKeysOf(call.args);
  return rejected
    .filter(({ hold, args }) => isSimilar(args, discountedFor(hold)))
    .map(({ hold }) => hold);
}

/** Leaves out the rejections that came before a person approved this exact call. */
function notOverruled({ rejectedCalls, hold }: State): RejectedCall[] {
  if (!hold || !("use" in hold.state) || !isApprovedAsSent(hold))
    return rejectedCalls;
  const approvedAt = hold.votes.at(-1)?.at ?? 0;
  return rejectedCalls.filter(({ at }) => at >= approvedAt);
}

/** Rejected calls are stored masked, so a new call must be masked too before it is compared. */
function maskedCallOf({ request: { call } }: State): Call {
  return { ...call, args: maskArgs(call.args, call) };
}
