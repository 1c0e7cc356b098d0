// The latest denials of one agent's use of a tool. They bind calls that are not quite the denied one.
// An edit and an undo are listed with them, since each is a no to the call as it was sent.
import type { Args, Call } from "../calls/call.ts";
import type { Hold } from "../holds/hold.ts";
import type { Offer } from "../holds/offer.ts";
import { PAUSE_RULE } from "../holds/pauses.ts";
import { REJECTED_RULE } from "../holds/rejection.ts";
import type { Policy } from "../policy/policy.ts";
import { HOUR } from "../time/duration.ts";
import { likenessTo, subjectKeysOf } from "./similarity.ts";

const BINDS_FOR = 4 * HOUR;
const MOST_KEPT = 50;

export interface Denial {
  hold: string;
  at: number;
  /** Denials are numbered from 1, which orders them against a yes without comparing clocks. Ledger format 2 stored none of these three. */
  number?: number;
  scope?: string;
  digest?: string;
  /** The policy allowed the call, so no rule stands in the way of a copy. */
  wasAllowed?: boolean;
  /** A person has approved the denied call since. That frees it, and "here", in its own scope, also calls like it. */
  approvedSince?: "here" | "elsewhere";
}

/** A denied call, with its masked arguments. */
export interface DeniedCall {
  at: number;
  hold: Hold;
  args: Args;
}

/** The denials that still bind, the newest first. */
export function recentDenials(all: Denial[] = [], now: number): Denial[] {
  return all.filter(({ at }) => now - at < BINDS_FOR);
}

const wasAllowed = ({ ruling }: Hold) =>
  [PAUSE_RULE, REJECTED_RULE].includes(ruling.reason.rule);

export function withDenial(all: Denial[], hold: Hold, at: number): Denial[] {
  const { id, scope, digest } = hold;
  const number = (all[0]?.number ?? 0) + 1;
  const others = recentDenials(all, at).filter((one) => one.hold !== id);
  const denial = { hold: id, at, number, scope, digest };
  return [{ ...denial, wasAllowed: wasAllowed(hold) }, ...others].slice(
    0,
    MOST_KEPT,
  );
}

/** `hold` is being used. Its approval overrules no denial that came after it. */
export function withApproval(all: Denial[], hold: Hold): Denial[] {
  const approvedAt = hold.votes.at(-1)?.at ?? 0;
  return all.map((one) => {
    if (one.hold === hold.id || one.scope === hold.scope)
      return { ...one, approvedSince: "here" };
    const isSameCall = one.digest !== undefined && one.digest === hold.digest;
    return isSameCall && one.at <= approvedAt
      ? { approvedSince: "elsewhere", ...one }
      : one;
  });
}

/** Whether the call with this digest may have been denied after the first `seen` denials, even if it was approved again. */
export function isDeniedSince(recent: Denial[], digest: string, seen = 0) {
  const later = recent.filter(({ number = 0 }) => number > seen);
  return mayBeIncomplete(later) || later.some((one) => one.digest === digest);
}

/** A full list may have lost any denial, so every call could be like one. */
export function mayBeIncomplete(recent: Denial[]): boolean {
  return recent.length >= MOST_KEPT;
}

/**
 * Those of these that the call, with its arguments masked, is another try at. A shared subject is enough after
 * a denial, unless the grant `offer` names that subject. After an edit or an undo it takes a near copy.
 */
export function deniedLike(
  policy: Policy,
  call: Call,
  denied: DeniedCall[],
  offer?: Offer,
): Hold[] {
  const isLike = likenessTo(policy, call);
  const granted = offer?.same.map(([path]) => path);
  const pinnedFor = ({ state }: Hold) =>
    state.status === "denied" ? granted : subjectKeysOf(call.args);
  return denied
    .filter(({ hold, args }) => isLike(args, pinnedFor(hold)))
    .map(({ hold }) => hold);
}

/** Whether the call is a near copy of one that the policy allowed and a person refused, as in a pause. */
export function copiesAllowed(
  policy: Policy,
  call: Call,
  denied: DeniedCall[],
): boolean {
  const isLike = likenessTo(policy, call);
  return denied.some(
    ({ hold, args }) =>
      wasAllowed(hold) && isLike(args, subjectKeysOf(call.args)),
  );
}
