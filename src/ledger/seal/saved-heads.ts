// Seals live in Redis, so an attacker can delete them along with events. Against that, each machine
// saves some of the heads that it has seen sealed, and checks that the chain still passes through them.
//
// This code tells a forgery from a ledger that has only lost its end, as after a restore. It never
// records a loss: the history check in durability/ does, for which the newest saved head is a mark.
import { MINUTE } from "../../time/duration.ts";
import { compareIds, timeOfEntry } from "../entry-ids.ts";
import { entryOf, type RawEntry } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import type { Head } from "./chain.ts";
import { type SealFault, spanFault } from "./fault.ts";
import type { KeyStore } from "./key-store.ts";

/** An event that records why the chain no longer passes through some earlier heads. */
export interface Discontinuity {
  type: "history.rewound" | "ledger.resealed";
  id: string;
  at: number;
  /** It explains missing heads up to this time. */
  through: number;
}

const DISCONTINUITY = /"type":"(history\.rewound|ledger\.resealed)"/;

/** How far the clocks of two Redis servers may differ. */
const MAX_CLOCK_SKEW_MS = MINUTE;

/** Heads that were saved at another address are this ledger's only if it has the oldest one's event. */
async function readSavedHeads(ledger: Ledger, keyStore: KeyStore) {
  const { heads, isSameAddress } = keyStore.readHeads();
  const oldest = heads[0]?.id;
  const areOurs = !oldest || isSameAddress || (await ledger.isInRedis(oldest));
  return { heads, areOurs };
}

/** The saved heads that may be this ledger's. If it has an archive, the oldest one's event may be there. */
export async function savedHeadsOf(ledger: Ledger, keyStore: KeyStore) {
  const { heads, areOurs } = await readSavedHeads(ledger, keyStore);
  return areOurs || (await ledger.archive.head()) ? heads : [];
}

/** The id of the last entry that this machine saw sealed in this ledger. */
export async function lastSealedEntry(ledger: Ledger, keyStore: KeyStore) {
  // Sealing reports a heads file that cannot be read. No call should fail because of it.
  const saved = await readSavedHeads(ledger, keyStore).catch(() => undefined);
  // Be sure here: another ledger's head would look like lost history, and hold every call.
  return saved?.areOurs ? saved.heads.at(-1)?.id : undefined;
}

/** Sorts the saved heads by whether the chain passes through them. Call `visit` with each entry in order. */
export class SavedHeadsCheck {
  readonly discontinuities: Discontinuity[] = [];
  /** The heads that the chain has passed through. */
  readonly matched: Head[];
  readonly #notReached: Head[];
  /** Heads whose event is not in the ledger. */
  readonly #missing: Head[] = [];
  /** Heads that show that the events before them were altered. */
  readonly #contradicted: Head[] = [];
  /** The first event after the last matched head. */
  #firstUnmatched: string | undefined;

  constructor(saved: Head[], from: Head) {
    const isAhead = ({ id }: Head) => compareIds(id, from.id) > 0;
    // An earlier head with a higher count belongs to history that was lost.
    this.matched = saved.filter(
      (head) => !isAhead(head) && head.count <= from.count,
    );
    this.#notReached = saved.filter(isAhead);
  }

  /** `head` is the chain up to and including `entry`. */
  visit(entry: RawEntry, head: Head, isSealed: boolean): void {
    this.#firstUnmatched ??= head.id;
    this.#collectDiscontinuity(entry);
    const notReached = this.#notReached;
    while (notReached[0] && compareIds(notReached[0].id, head.id) <= 0) {
      const saved = notReached.shift() as Head;
      if (saved.id !== head.id) this.#missing.push(saved);
      else if (saved.link !== head.link) this.#contradicted.push(saved);
      else {
        this.matched.push(saved);
        this.#firstUnmatched = undefined;
      }
    }
    // A restore loses the whole end of the ledger. So an unsealed event that comes after a missing
    // head, but well before the last saved one, shows that events were removed from the middle.
    const last = notReached.at(-1);
    if (isSealed || !last || this.#missing.length === 0) return;
    const isWellBefore =
      timeOfEntry(last.id) - timeOfEntry(head.id) > MAX_CLOCK_SKEW_MS;
    if (isWellBefore && this.#contradicted.length === 0)
      this.#contradicted.push(last);
  }

  /** Call it after the last entry. `signed` is the last head that this machine's key has signed. */
  finish(signed: Head): { fault?: SealFault; lost?: Head } {
    const isResealed = (head: Head) =>
      this.discontinuities.some(
        ({ type, id }) =>
          type === "ledger.resealed" &&
          compareIds(head.id, id) < 0 &&
          compareIds(id, signed.id) <= 0,
      );
    const isRecordedLoss = (head: Head) =>
      this.discontinuities.some(
        ({ type, through }) =>
          type === "history.rewound" && timeOfEntry(head.id) <= through,
      );
    const forged = this.#contradicted.find((head) => !isResealed(head));
    if (forged)
      return { fault: spanFault(this.#firstUnmatched ?? forged.id, forged.id) };
    const lost = [...this.#missing, ...this.#notReached].findLast(
      (head) => !isResealed(head) && !isRecordedLoss(head),
    );
    return { lost };
  }

  #collectDiscontinuity(entry: RawEntry): void {
    // The pattern saves parsing every event. It is not enough, since a call's arguments can match it.
    if (!DISCONTINUITY.test(entry[1][3] ?? "")) return;
    const { id, event } = entryOf(entry);
    const { type, at } = event;
    const storedAt = timeOfEntry(id);
    if (type === "ledger.resealed")
      this.discontinuities.push({ type, id, at, through: storedAt });
    if (type === "history.rewound") {
      // The cap keeps a forged event from explaining away later losses.
      const latest = storedAt + MAX_CLOCK_SKEW_MS;
      const through = Math.min(event.rewind.through, latest);
      this.discontinuities.push({ type, id, at, through });
    }
  }
}
