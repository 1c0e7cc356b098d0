// When a person's no keeps a rule or a grant from letting a call run.
import { maskArgs } from "../calls/masking.ts";
import type { Hold } from "../holds/hold.ts";
import type { Offer } from "../holds/offer.ts";
import type { IncomingCall } from "../holds/open.ts";
import { wasRefused } from "../holds/refused.ts";
import { deniedLike } from "./denials.ts";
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
  return (hold && wasRefused(hold)) || isDeniedLately(state, request);
}

/** The denied holds that this call is another try at. */
export function likeDenied(
  state: State,
  { call }: IncomingCall,
  offer?: Offer,
) {
  const { policy, deniedCalls } = state;
  if (deniedCalls.length === 0) return [];
  const masked = { ...call, args: maskArgs(call.args) };
  return deniedLike(policy, masked, deniedCalls, offer);
}
