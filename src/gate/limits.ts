import type { Charge } from "../grants/limit-usage.ts";
import { chargesOf } from "../grants/limits.ts";
import { stillAnswers } from "../holds/collect.ts";
import { asOf } from "../holds/deadlines.ts";
import type { IncomingCall } from "../holds/open.ts";
import { unrecordedUntil } from "../holds/rewind.ts";
import type { State } from "./state.ts";
import { type Judged, judge } from "./verdict/judge.ts";

/** What the call adds to its rule's limits if that rule lets it run. */
export function chargesFor(
  { policy, verdict }: Pick<State, "policy" | "verdict">,
  { call }: IncomingCall,
): Charge[] {
  return verdict.limited ? chargesOf(policy, verdict.limited, call) : [];
}

/** The verdict once what is spent of the limits is counted. */
export function withLimitsCounted(
  state: State,
  request: IncomingCall,
  now: number,
): Judged {
  const { policy, verdict, hold, tallies, pauses } = state;
  if (!verdict.limited) return verdict;
  const isHeld = hold && stillAnswers(asOf(hold, now), request, now);
  return judge(request.call, {
    policy,
    pause: verdict.pause,
    isQueued: request.queue !== undefined,
    spending: { tallies, now, unrecordedUntil: unrecordedUntil(pauses.rewind) },
    heldFor: isHeld ? hold.ruling.reason : undefined,
  });
}
