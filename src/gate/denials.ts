// The latest denials of one agent's use of a tool. They bind calls that are not quite the denied one.
import type { Args, Call } from "../calls/call.ts";
import type { Hold } from "../holds/hold.ts";
import type { Offer } from "../holds/offer.ts";
import type { Policy } from "../policy/policy.ts";
import { HOUR } from "../time/duration.ts";
import { likenessTo } from "./likeness.ts";

const BINDS_FOR = 4 * HOUR;
const MOST_KEPT = 50;

export interface Denial {
  hold: string;
  at: number;
  /** Ledger format 2 stored neither. */
  scope?: string;
  digest?: string;
}

/** A denied call, with its masked arguments. */
export interface DeniedCall {
  hold: Hold;
  args: Args;
}

/** The denials that still bind, the newest first. */
export function recentDenials(all: Denial[] = [], now: number): Denial[] {
  return all.filter(({ at }) => now - at < BINDS_FOR);
}

export function withDenial(all: Denial[], hold: Hold, at: number) {
  const { id, scope, digest } = hold;
  const others = recentDenials(all, at).filter((one) => one.hold !== id);
  return [{ hold: id, at, scope, digest }, ...others].slice(0, MOST_KEPT);
}

/** Approving the denied call lifts its denial. Approving it in another workspace frees that call, but none like it. */
export function withApproval(all: Denial[], hold: Hold): Denial[] {
  return all
    .filter((one) => one.hold !== hold.id && one.scope !== hold.scope)
    .map((one) =>
      one.digest === hold.digest ? { ...one, digest: undefined } : one,
    );
}

/** A full list may have lost any denial, so every call could be like one. */
export function mayBeIncomplete(recent: Denial[]): boolean {
  return recent.length >= MOST_KEPT;
}

/** Those of these that the call, with its arguments masked, is another try at. Give the `offer` when asking for a grant. */
export function deniedLike(
  policy: Policy,
  call: Call,
  denied: DeniedCall[],
  offer?: Offer,
): Hold[] {
  const isLike = likenessTo(policy, call, offer);
  return denied.filter(({ args }) => isLike(args)).map(({ hold }) => hold);
}
