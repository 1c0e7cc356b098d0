// A held call's offer, as it stands at one moment.
import type { Hold } from "../holds/hold.ts";
import type { Offer, OfferView } from "../holds/offer.ts";
import { activePause, type Pauses } from "../holds/pauses.ts";
import { wasRejected } from "../holds/rejection.ts";
import type { Policy } from "../policy/policy.ts";
import { Refusal } from "../refusal.ts";
import { shortHash } from "../text/hash.ts";
import { DAY, HOUR, MINUTE, parseDuration } from "../time/duration.ts";
import { coversWhole } from "./grant.ts";

const SPANS: [string, number][] = [
  ["15m", 15 * MINUTE],
  ["1h", HOUR],
  ["8h", 8 * HOUR],
  ["1d", DAY],
  ["7d", 7 * DAY],
];
const MOST_SPANS = 4;

export interface OfferMoment {
  now: number;
  policy: Policy;
  pauses: Pauses;
}

/** The offer, or why the call has none now. */
export function offerNow(hold: Hold, moment: OfferMoment): Offer | string {
  const { offer, policy } = hold.ruling;
  if (hold.state.status !== "pending" || moment.now >= hold.expiresAt) {
    return "it is not waiting";
  }
  if (hold.queue) return "its runtime asks about each call itself";
  if (!offer)
    return "the policy offers none for it (its rule has no grant, another rule asks about it too, or it cannot be read)";
  if (activePause(moment.pauses, hold, moment.now))
    return "a pause is in force";
  if (policy !== moment.policy.hash) {
    return "the policy has changed, and its agent has not asked since";
  }
  return offer;
}

/** Those of `open` that a grant made from `hold` would cover, oldest first. */
export function coveredBy(hold: Hold, open: Hold[], moment: OfferMoment) {
  const { offer } = hold.ruling;
  if (!offer) return [];
  return open
    .filter((one) => one.id !== hold.id && isReleasable(one, offer, moment))
    .sort((a, b) => a.openedAt - b.openedAt);
}

export function isReleasable(hold: Hold, granted: Offer, moment: OfferMoment) {
  const asked = offerNow(hold, moment);
  return (
    typeof asked !== "string" &&
    coversWhole(granted, asked) &&
    !wasRejected(hold)
  );
}

/** What to choose from, shortest first. */
export function spansOf({ upTo, span }: Offer): string[] {
  const shorter = SPANS.filter(([, length]) => length < upTo);
  return [...shorter.map(([name]) => name), span].slice(-MOST_SPANS);
}

export function readSpan(text: string, offer: Offer): number | Refusal {
  const span = parseDuration(text);
  if (span && span <= offer.upTo) return span;
  return new Refusal(
    "invalid",
    `grant must be a time of up to ${offer.span}, such as ${spansOf(offer)[0]}. Nothing was approved.`,
  );
}

const digestOf = (offer: Offer) =>
  shortHash(JSON.stringify(offer)).slice(0, 10);

/** Stands for the sentence that a person read, so that their press does no more than it said. */
export function offerVersion({
  offer,
  releases = 0,
  lastOpenedAt = 0,
}: OfferView) {
  return [digestOf(offer), releases, lastOpenedAt].join("-");
}

/** Those of the `waiting` calls that the sealed sentence counted. */
export function promisedBy(seal: string, offer: Offer, waiting: Hold[]) {
  const [, digest, releases, last] = /^(\w+)-(\d+)-(\d+)$/.exec(seal) ?? [];
  if (digest !== digestOf(offer)) {
    return new Refusal(
      "conflict",
      "What this grant covers has changed since you read it, so nothing was approved. Read it again.",
    );
  }
  return waiting
    .filter(({ openedAt }) => openedAt <= Number(last))
    .slice(0, Number(releases));
}
