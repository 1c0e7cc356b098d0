import type { Args, Call } from "../../calls/call.ts";
import { isLost } from "../../calls/lost.ts";
import { scopeOf } from "../../calls/scope.ts";
import type { Config } from "../../config/config.ts";
import type { Hold } from "../../holds/hold.ts";
import { readsLost } from "../../policy/match/condition.ts";
import type { Policy } from "../../policy/policy.ts";
import type { Reason } from "../../policy/verdict.ts";
import { holdsMask } from "../../secrets/mask.ts";
import { type Judged, judge } from "./judge.ts";
import { tighten } from "./masked.ts";

/** The policy's block of a masked call, if it reads none of its masks on the way. */
function sureBlock(
  call: Call,
  policy: Policy,
  heldFor: Reason,
): Judged | undefined {
  const { connector, action, account, requester, args } = call;
  let isBlind = holdsMask([connector, action, account, requester]);
  const judged = judge(call, {
    policy,
    heldFor,
    onTried({ reason, conditions }) {
      isBlind ||= conditions.some((one) => readsLost(one, call));
      isBlind ||= reason.tested.some((path) => isLost(args, path.split(".")));
    },
  });
  return judged.verdict === "block" && !isBlind ? judged : undefined;
}

/**
 * What a changed policy says of a stored call. If part of the call is masked the answer may be
 * wrong: an HTTP hold then waits for its agent's next request, unless it is surely blocked, and a
 * queued one, which will have no such request, can only get stricter terms.
 */
export function rejudge(
  hold: Hold,
  args: Args,
  config: Config,
): Judged | undefined {
  const { policy } = config;
  const call = { ...hold, args };
  if (scopeOf(call, hold.queue?.executionId) === hold.scope) {
    return judge(call, { policy, heldFor: hold.ruling.reason });
  }
  if (!hold.queue) return sureBlock(call, policy, hold.ruling.reason);
  return {
    ...tighten(hold.ruling, call, config),
    policy: policy.hash,
    maskedAnswers: hold.ruling.maskedAnswers,
  };
}
