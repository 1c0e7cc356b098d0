// Whether a held call's offer can be taken now, for how long, and which other pending calls it covers.

import { type Hold, mustAskPerson } from "../holds/hold.ts";
import { coversAll, type Offer, type OfferView } from "../holds/offer.ts";
import { activePause, type Pauses } from "../holds/pauses.ts";
import { wasRejected } from "../holds/rejection.ts";
import type { Policy } from "../policy/policy.ts";
import { Refusal } from "../refusal.ts";
import { shortHash } from "../text/hash.ts";
import { parseDuration } from "../time/duration.ts";

const SPANS = ["15m", "1h", "8h", "1d", "7d"];
const MAX_SPANS = 4;

export interface OfferSnapshot {
  now: number;
  policy: Policy;
  pauses: Pauses;
}

/** The hold's offer or, as a string, why it has none now. */
export function currentOffer(
  hold: Hold,
  snapshot: OfferSnapshot,
): Offer | string {
  const { offer, policy } = hold.ruling;
  if (hold.state.status !== "pending" || snapshot.now >= hold.expiresAt) {
    return "it is not waiting";
  }
  if (mustAskPerson(hold)) return "its runtime asks about each call itself";
  if (!offer)
    return "the policy offers none for it (its rule has no grant, another rule asks about it too, or it cannot be read)";
  if (activePause(snapshot.pauses, hold, snapshot.now))
    return "a pause is in force";
  if (policy !== snapshot.policy.hash) {
    return "the policy has changed, and its agent has not asked since";
  }
  if (!offer.target)
    return "the desk was upgraded, and its agent has not asked since";
  return offer;
}

/** Whether a grant made from the offer `granted` would approve this other hold. */
export function isReleasable(
  hold: Hold,
  granted: Offer,
  snapshot: OfferSnapshot,
) {
  const asked = currentOffer(hold, snapshot);
  return (
    typeof asked !== "string" && coversAll(granted, asked) && !wasRejected(hold)
  );
}

/** The durations that a card lets a person choose from, shortest first. */
export function spansOf({ upTo, span }: Offer): string[] {
  const shorter = SPANS.filter((one) => (parseDuration(one) as number) < upTo);
  return [...shorter, span].slice(-MAX_SPANS);
}

export function parseSpan(text: string, offer: Offer): number | Refusal {
  const span = parseDuration(text);
  if (span && span <= offer.upTo) return span;
  return new Refusal(
    "invalid",
    `grant must be a time of up to ${offer.span}, such as ${spansOf(offer)[0]}. Nothing was approved.`,
  );
}

const hashOf = (offer: Offer) => shortHash(JSON.stringify(offer)).slice(0, 10);

/** Identifies the offer as a person read it, so that their grant does no more than they were told. */
export function offerVersion({
  offer,
  releases = 0,
  lastOpenedAt = 0,
}: OfferView) {
  return [hashOf(offer), releases, lastOpenedAt].join("-");
}

/** Those of the `pending` holds that this version of the offer counted. Refuses if the offer has changed since. */
export function countedIn(version: string, offer: Offer, pending: Hold[]) {
  const [, hash, releases, last] = /^(\w+)-(\d+)-(\d+)$/.exec(version) ?? [];
  if (hash !== hashOf(offer)) {
    return new Refusal(
      "conflict",
      "What this grant covers has changed since you read it, so nothing was approved. Read it again.",
    );
  }
  return pending
    .filter(({ openedAt }) => openedAt <= Number(last))
    .slice(0, Number(releases));
}
