// When a person's no keeps a rule or a grant from letting a call run.
import type { Call } from "../calls/call.ts";
import { maskArgs } from "../calls/masking.ts";
import type { Hold } from "../holds/hold.ts";
import type { Offer } from "../holds/offer.ts";
import type { IncomingCall } from "../holds/open.ts";
import { isApprovedAsSent, wasRejected } from "../holds/rejection.ts";
import { copiesAllowed, type DeniedCall, deniedLike } from "./rejections.ts";
import type { State } from "./state.ts";

/** Whether this very call was denied lately, from any workspace or on the queue. */
function isDeniedLately({ denials }: State, request: IncomingCall) {
  return denials.some(
    ({ digest, approvedSince }) => digest === request.digest && !approvedSince,
  );
}

/** Whether a person has said no to this very call, and nobody has approved it since. `hold` is its latest. */
export function isRefused(
  hold: Hold | undefined,
  state: State,
  request: IncomingCall,
): boolean {
  return (hold && wasRejected(hold)) || isDeniedLately(state, request);
}

/** The recent denials, less those that a person has overruled by approving this very call since. */
function denialsAgainst({ deniedCalls, hold }: State): DeniedCall[] {
  if (!hold || !("use" in hold.state) || !isApprovedAsSent(hold))
    return deniedCalls;
  const approvedAt = hold.votes.at(-1)?.at ?? 0;
  return deniedCalls.filter(({ at }) => at >= approvedAt);
}

const masked = (call: Call): Call => ({
  ...call,
  args: maskArgs(call.args, call),
});

/** The refused holds that this call is another try at. Give the `offer` when asking for a grant. */
export function likeDenied(
  state: State,
  { call }: IncomingCall,
  offer?: Offer,
): Hold[] {
  const denied = denialsAgainst(state);
  if (denied.length === 0) return [];
  return deniedLike(state.policy, masked(call), denied, offer);
}

/** Whether this call would get round a no that was given to a call which the policy allows. */
export function isCopyOfRefused(state: State, { call }: IncomingCall): boolean {
  const denied = denialsAgainst(state);
  return denied.length > 0 && copiesAllowed(state.policy, masked(call), denied);
}
