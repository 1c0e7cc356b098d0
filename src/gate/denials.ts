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
  /** Of the call. Absent for a hold from ledger format 2. */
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

export function withDenial(all: Denial[], { id, digest }: Hold, at: number) {
  const others = recentDenials(all, at).filter((one) => one.hold !== id);
  return [{ hold: id, at, digest }, ...others].slice(0, MOST_KEPT);
}

/** A person who approves the very call lifts its denials. */
export function withApproval(all: Denial[], { id, digest }: Hold): Denial[] {
  return all.filter(
    (one) => one.hold !== id && (!digest || one.digest !== digest),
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
