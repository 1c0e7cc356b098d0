// Judges a held call again after the policy has changed. Only its masked copy is stored, so the
// verdict is unsure wherever a rule reads a masked value, and an unsure verdict is never used.
import type { Args, Call } from "../../calls/call.ts";
import { isRedacted } from "../../calls/redacted.ts";
import { scopeOf } from "../../calls/scope.ts";
import type { Hold } from "../../holds/hold.ts";
import { readsLost } from "../../policy/match/condition.ts";
import type { Policy, Rule } from "../../policy/policy.ts";
import { holdsMask } from "../../secrets/mask.ts";
import {
  type Circumstances,
  hashOfRoute,
  type Judged,
  judge,
} from "./judge.ts";

const CANNOT_CHECK = {
  rule: "policy changed",
  why: "the policy changed, and this call's masked arguments cannot be checked against it. Send it again",
  tested: [],
};

/** Whether the rule reads an argument that was masked, cut or dropped when the call was stored. */
export function readsLostArgument(
  { reason, conditions }: Rule,
  call: Omit<Call, "args"> & { args?: Args },
): boolean {
  const { args } = call;
  if (!args) return reason.tested.length > 0 || conditions.length > 0;
  return (
    reason.tested.some((path) => isRedacted(args, path.split("."))) ||
    conditions.some((condition) => readsLost(condition, { ...call, args }))
  );
}

/** Judges a hold's masked call. `isUnsure` says that the real arguments could get another verdict. */
export function judgeMasked(call: Call, circumstances: Circumstances) {
  const { connector, action, account, requester } = call;
  let isUnsure = holdsMask([connector, action, account, requester]);
  const judged = judge(call, {
    ...circumstances,
    onTried(rule) {
      isUnsure ||= readsLostArgument(rule, call);
    },
  });
  return { judged, isUnsure };
}

/** Whether the hold's stored call is exactly the one that its agent sent. */
export function isUnmasked(hold: Hold, call: Call): boolean {
  return scopeOf(call, hold.queue?.executionId) === hold.scope;
}

/** Returns undefined if the hold should stay as it is until its agent's next request. */
export function rejudge(
  hold: Hold,
  args: Args,
  policy: Policy,
): Judged | undefined {
  const { queue, ruling } = hold;
  const call = { ...hold, args };
  const heldFor = ruling.reason;
  const { judged, isUnsure } = judgeMasked(call, { policy, queue, heldFor });
  if (isUnmasked(hold, call) || (judged.verdict === "block" && !isUnsure))
    return judged;

  // Over HTTP the agent comes back with the real arguments, and those are judged then.
  if (!queue) return undefined;

  // A queued call never comes back, so it goes on waiting only if its verdict is still known.
  const route = hashOfRoute(policy, call);
  if (!isUnsure) return { ...judged, offer: undefined, route };
  const unchanged = { ...ruling, policy: policy.hash };
  if (route === ruling.route) return { ...unchanged, verdict: "ask" };
  const reason = { file: policy.file, ...CANNOT_CHECK };
  return { ...unchanged, verdict: "block", reason };
}
