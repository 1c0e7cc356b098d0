// Follows the chain past the heads that are known from outside Redis, and judges those that it misses.
import { MINUTE } from "../../time/duration.ts";
import { compareIds, timeOfEntry } from "../entry-ids.ts";
import { entryOf, type RawEntry } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { orUnavailable } from "../redis/connection.ts";
import { STREAM_KEY } from "../views/table.ts";
import type { Head } from "./chain.ts";
import { type SealFault, spanFault } from "./fault.ts";
import type { KeyStore } from "./key-store.ts";

/** An event after which the chain is not the one that was sealed before. */
export interface Turn {
  type: "history.rewound" | "ledger.resealed";
  id: string;
  at: number;
  /** The time of the last head that it accounts for. */
  through: number;
}

const TURN = /"type":"(history\.rewound|ledger\.resealed)"/;

/** How far two Redis servers' clocks may differ. */
const SKEW = MINUTE;

/** The heads that this machine remembers, and whether they are surely of this ledger. */
async function recalled(ledger: Ledger, keyStore: KeyStore) {
  const { heads, isFromHere } = keyStore.recall();
  const id = heads[0]?.id;
  if (!id || isFromHere) return { heads, areOurs: true };
  const found = await orUnavailable(ledger.redis.xrange(STREAM_KEY, id, id));
  return { heads, areOurs: found.length > 0 };
}

/** A ledger at another address that lacks even the oldest of them is another ledger, unless that may be in its archive. */
export async function rememberedHeads(ledger: Ledger, keyStore: KeyStore) {
  const { heads, areOurs } = await recalled(ledger, keyStore);
  return areOurs || (await ledger.archive.head()) ? heads : [];
}

/** The entry of the newest of them. The seal records no loss itself: this is one more mark to look for. */
export async function lastSealedEntry(ledger: Ledger, keyStore: KeyStore) {
  // The sealer tells of a file that cannot be read, and no call should fail for it.
  const known = await recalled(ledger, keyStore).catch(() => undefined);
  // Another ledger's head would be missing here, and hold every call.
  return known?.areOurs ? known.heads.at(-1)?.id : undefined;
}

export class Trail {
  readonly discontinuities: Turn[] = [];
  /** The remembered heads that the chain has passed through. */
  readonly savedHeads: Head[];
  readonly #ahead: Head[];
  readonly #gone: Head[] = [];
  /** Heads whose event is there, or has neighbours that are, on another chain. */
  readonly #altered: Head[] = [];
  /** The first event that no savedHeads head covers. */
  #firstInDoubt: string | undefined;

  constructor(remembered: Head[], from: Head) {
    const isAhead = ({ id }: Head) => compareIds(id, from.id) > 0;
    // An earlier head with more events is from a lost span, and would not fit those to come.
    this.savedHeads = remembered.filter(
      (head) => !isAhead(head) && head.count <= from.count,
    );
    this.#ahead = remembered.filter(isAhead);
  }

  /** `head` is the chain as far as `entry`. */
  pass(entry: RawEntry, head: Head, isSealed: boolean): void {
    this.#firstInDoubt ??= head.id;
    this.#noteTurn(entry);
    while (this.#ahead[0] && compareIds(this.#ahead[0].id, head.id) <= 0) {
      const known = this.#ahead.shift() as Head;
      if (known.id !== head.id) this.#gone.push(known);
      else if (known.link !== head.link) this.#altered.push(known);
      else {
        this.savedHeads.push(known);
        this.#firstInDoubt = undefined;
      }
    }
    // History goes back by losing its end. It leaves nothing from well inside the lost span.
    const [gone] = this.#gone;
    const last = this.#ahead.at(-1);
    if (isSealed || !gone || !last || this.#altered.length > 0) return;
    if (timeOfEntry(last.id) - timeOfEntry(head.id) > SKEW)
      this.#altered.push(last);
  }

  /** At the ledger's end. `signed` is how far this machine's key vouches for the chain. */
  judge(signed: Head): { fault?: SealFault; lost?: Head } {
    const isResealed = ({ id }: Head) =>
      this.discontinuities.some(
        (turn) =>
          turn.type === "ledger.resealed" &&
          compareIds(id, turn.id) < 0 &&
          compareIds(turn.id, signed.id) <= 0,
      );
    const isRewound = ({ id }: Head) =>
      this.discontinuities.some(
        (turn) =>
          turn.type === "history.rewound" && timeOfEntry(id) <= turn.through,
      );
    const altered = this.#altered.find((head) => !isResealed(head));
    if (altered)
      return { fault: spanFault(this.#firstInDoubt ?? altered.id, altered.id) };
    const lost = [...this.#gone, ...this.#ahead].findLast(
      (head) => !isResealed(head) && !isRewound(head),
    );
    return { lost };
  }

  #noteTurn(entry: RawEntry): void {
    if (!TURN.test(entry[1][3] ?? "")) return;
    // A call's arguments can hold the same words.
    const { id, event } = entryOf(entry);
    const { type, at } = event;
    if (type === "ledger.resealed")
      this.discontinuities.push({ type, id, at, through: timeOfEntry(id) });
    if (type === "history.rewound") {
      const through = Math.min(event.rewind.through, timeOfEntry(id) + SKEW);
      this.discontinuities.push({ type, id, at, through });
    }
  }
}
