// A stored record shows a hold or a finding as it is today, but an audit row must show it as it was
// at the row's event. This replays the events in order, and keeps the items that can still change.
import { evolveHold, isOpening, newHold } from "../holds/events.ts";
import type { Hold } from "../holds/hold.ts";
import { isHoldEvent, type LedgerEvent } from "../ledger/events.ts";

/** After one of these events a hold's rule and edits are final, so its stored record shows them. */
const FINAL_EVENTS = new Set<LedgerEvent["type"]>([
  "job.blocked",
  "hold.used",
  "hold.overtaken",
  "hold.allowed",
  "hold.sealed",
  "hold.reported",
  "hold.blocked",
  "hold.expired",
  "hold.lapsed",
  "hold.cancelled",
]);

export class ItemHistory {
  readonly holds = new Map<string, Hold>();
  /** The title of each finding. */
  readonly titles = new Map<string, string>();
  readonly #since: number;

  /** `since` is the time from which it will be given every event. */
  constructor(since = 0) {
    this.#since = since;
  }

  follow(event: LedgerEvent): void {
    if (event.type === "finding.reported")
      this.titles.set(event.finding, event.report.title);
    if (event.type === "finding.left") this.titles.delete(event.finding);
    if (!isHoldEvent(event)) return;

    const id = event.hold;
    const before = this.holds.get(id);
    // A yes at the terminal can still overtake an edit, which the stored record then loses.
    const mayBeOvertaken =
      before?.edited && before.dialog && event.type !== "hold.overtaken";
    if (FINAL_EVENTS.has(event.type) && !mayBeOvertaken) this.holds.delete(id);
    else if (isOpening(event)) this.holds.set(id, newHold(event));
    else if (before) this.holds.set(id, evolveHold(before, event, event.at));
  }

  /** Whether the hold opened too early to have been followed, and could still change after this event. */
  hasMissed(hold: Hold, event: LedgerEvent): boolean {
    if (hold.openedAt >= this.#since || this.holds.has(hold.id)) return false;
    const lastChance = hold.expiresAt + hold.ruling.terms.collectWithin;
    return !FINAL_EVENTS.has(event.type) && event.at <= lastChance;
  }

  /** A denial can be undone until its hold expires. No event marks that, so they would pile up in memory. */
  forgetDenialsExpiredBy(time: number): void {
    for (const { id, state, expiresAt } of this.holds.values()) {
      if (state.status === "denied" && expiresAt <= time) this.holds.delete(id);
    }
  }
}
