import { messageOf, Refusal } from "../../refusal.ts";
import { inRounds } from "../../time/rounds.ts";
import type { Step } from "../commit.ts";
import { STREAM_KEY } from "../table.ts";
import type { Mark, Witness } from "./witness.ts";

export const timeOfEntry = (id: string) => Number.parseInt(id, 10);

export function isBefore(one: string, other: string): boolean {
  const apart = timeOfEntry(one) - timeOfEntry(other);
  const numberOf = (id: string) => Number(id.split("-")[1]);
  return (apart || numberOf(one) - numberOf(other)) < 0;
}

export const guardFor = ({ entry }: Mark): Step => [
  "has",
  STREAM_KEY,
  entry,
  "",
];

function inFolder<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new Refusal(
      "unavailable",
      `The data folder cannot be used (${messageOf(cause)}), so nothing is confirmed or released. Mend DESK_DATA, and start again.`,
      { cause },
    );
  }
}

/** The entries that this process and its machine have acknowledged last. */
export class Marks {
  /** The id of the ledger that they are in. */
  ledger = "";
  /** Entries up to this time may be gone for a known reason: an archiving or a recorded loss. */
  excusedUntil = 0;
  readonly #witness: Witness;
  #own?: Mark;
  #saved?: Mark;

  constructor(witness: Witness) {
    this.#witness = witness;
  }

  /** With every commit, so that this process never moves its mark on past a loss. */
  guards(): Step[] {
    return this.#own && this.isOwed(this.#own) ? [guardFor(this.#own)] : [];
  }

  isOwed({ entry }: Mark): boolean {
    return timeOfEntry(entry) > this.excusedUntil;
  }

  all(): Mark[] {
    const inTheFolder = inFolder(() => this.#witness.marks(this.ledger));
    return this.#own ? [this.#own, ...inTheFolder] : inTheFolder;
  }

  /** Those who ask together share one file. */
  advance(entry: string): Promise<void> {
    const own = this.#own;
    if (!own || !this.isOwed(own) || isBefore(own.entry, entry))
      this.#own = this.#witness.markOf(this.ledger, entry);
    return this.#save();
  }

  readonly #save = inRounds(async () => {
    await new Promise(setImmediate);
    const [before, own] = [this.#saved, this.#own];
    if (!own || own === before) return;
    inFolder(() => this.#witness.add(own));
    this.#saved = own;
    if (before) this.drop([before]);
  });

  /** For marks that are accounted for, and no later than the one that is saved. */
  drop(marks: Mark[]): void {
    for (const { file } of marks) {
      if (file !== this.#saved?.file) this.#witness.remove(file);
    }
  }
}
