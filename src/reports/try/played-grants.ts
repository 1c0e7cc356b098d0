import { grantsFor, type Judged } from "../../gate/verdict/judge.ts";
import type { Offer } from "../../holds/offer.ts";

interface Played {
  offer: Offer;
  until: number;
  left: number;
}

/** A person who takes every grant that is offered, for as long as it may last. */
export class PlayedGrants {
  readonly #byKind = new Map<string, Played[]>();
  made = 0;
  /** The calls that ran under them. */
  covered = 0;

  /** Whether the call runs under earlier grants. If not, its own offer is taken. */
  covers(judged: Judged, now: number): boolean {
    const { offer } = judged;
    if (!offer) return false;
    const ofKind = this.#byKind.get(offer.kind) ?? [];
    // Transcripts are read file by file, so a grant may be from a later day than the call.
    const inForce = ofKind.filter(
      (one) => one.left > 0 && now < one.until && now >= one.until - offer.upTo,
    );
    const used = grantsFor(judged, inForce);
    for (const one of used ?? []) one.left--;
    if (used) {
      this.covered++;
      return true;
    }
    this.made++;
    const left = offer.calls ?? Infinity;
    ofKind.push({ offer, until: now + offer.upTo, left });
    this.#byKind.set(offer.kind, ofKind);
    return false;
  }
}
