// A stored record shows a hold or a finding as it is today, but an audit row must show it as it was
// at the row's event. This follows the events in order, and keeps the parts that can change.
import type { Edit } from "../calls/edit.ts";
import type { HoldEvent } from "../holds/events.ts";
import type { Hold } from "../holds/hold.ts";
import { isHoldEvent, type LedgerEvent } from "../ledger/events.ts";

/** The rule that a call was under at one moment, and the edits that it had. */
export interface CallVersion {
  ruling: Hold["ruling"];
  edits?: Edit[];
}

/** After one of these events a hold's rule and edits are final, so its stored record shows them. */
const FINAL_EVENTS = new Set<LedgerEvent["type"]>([
  "job.blocked",
  "hold.used",
  "hold.allowed",
  "hold.reported",
  "hold.blocked",
  "hold.expired",
  "hold.lapsed",
  "hold.cancelled",
]);

/** Whether the hold's rule or edits could still change after this event. */
export function couldChangeAfter(hold: Hold, event: LedgerEvent): boolean {
  const lastChance = hold.expiresAt + hold.ruling.terms.collectWithin;
  return !FINAL_EVENTS.has(event.type) && event.at <= lastChance;
}

export class ItemHistory {
  readonly #holds = new Map<string, CallVersion & { expiresAt: number }>();
  /** When each denied hold expires. Until then, its denial can be undone. */
  readonly #denied = new Map<string, number>();
  readonly #titles = new Map<string, string>();

  follow(event: LedgerEvent): void {
    if (isHoldEvent(event)) this.#followHold(event);
    else if (event.type === "finding.reported")
      this.#titles.set(event.finding, event.report.title);
    else if (event.type === "finding.left") this.#titles.delete(event.finding);
  }

  #followHold(event: HoldEvent): void {
    const id = event.hold;
    if (event.type === "hold.opened") {
      const { ruling, expiresAt } = event.opening;
      this.#holds.set(id, { ruling, expiresAt });
      return;
    }
    const before = this.#holds.get(id);
    if (!before) return;
    if (FINAL_EVENTS.has(event.type)) {
      this.#holds.delete(id);
    } else if (event.type === "hold.ruled") {
      this.#holds.set(id, { ...before, ruling: event.ruling });
    } else if (event.type === "hold.edited") {
      this.#holds.set(id, { ...before, edits: event.edited.edits });
    } else if (event.type === "hold.denied") {
      this.#denied.set(id, before.expiresAt);
    } else if (
      event.type === "hold.reopened" ||
      event.type === "hold.recounted"
    ) {
      this.#holds.set(id, { ...before, edits: undefined });
      this.#denied.delete(id);
    }
  }

  /** Undefined if the hold has ended, or opened before the first event that was followed. */
  versionOf(id: string): CallVersion | undefined {
    return this.#holds.get(id);
  }

  titleOf(id: string): string | undefined {
    return this.#titles.get(id);
  }

  /** No event marks the end of a denied hold, so without this they would pile up in memory. */
  forgetDenialsExpiredBy(time: number): void {
    for (const [id, expiresAt] of this.#denied) {
      if (expiresAt > time) continue;
      this.#denied.delete(id);
      this.#holds.delete(id);
    }
  }
}
