import { messageOf, Refusal } from "../../refusal.ts";
import { coalesce } from "../../time/coalesce.ts";
import type { Step } from "../commit.ts";
import { compareIds, timeOfEntry } from "../entry-ids.ts";
import { STREAM_KEY } from "../views/table.ts";
import type { Mark, Witness } from "./witness.ts";

const isBefore = (one: string, other: string) => compareIds(one, other) < 0;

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
      `The data folder cannot be used (${messageOf(cause)}), so nothing is released. Mend DESK_DATA, or the folder that is named.`,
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
  readonly #lastSealed: () => Promise<string | undefined>;
  #own?: Mark;
  #saved?: Mark;

  /** `lastSealed` gives the last entry that this machine saw sealed, which must be there too. */
  constructor(witness: Witness, lastSealed: () => Promise<string | undefined>) {
    this.#witness = witness;
    this.#lastSealed = lastSealed;
  }

  /** With every commit, so that this process never moves its mark on past a loss. */
  guards(): Step[] {
    return this.#own && this.isOwed(this.#own) ? [guardFor(this.#own)] : [];
  }

  isOwed({ entry }: Mark): boolean {
    return timeOfEntry(entry) > this.excusedUntil;
  }

  async all(): Promise<Mark[]> {
    const entry = await this.#lastSealed();
    const marks = inFolder(() => this.#witness.marks(this.ledger));
    if (this.#own) marks.push(this.#own);
    return entry ? [...marks, { entry }] : marks;
  }

  /** Whether `entry` is saved, and none of `marks` is left to drop. */
  areAt(entry: string, marks: Mark[]): boolean {
    return (
      this.#saved?.entry === entry &&
      marks.every((mark) => !mark.paths || mark.entry === entry)
    );
  }

  /** Those who ask together share one file. */
  advance(entry: string): Promise<void> {
    const own = this.#own;
    if (!own || !this.isOwed(own) || isBefore(own.entry, entry))
      this.#own = { entry };
    return this.#save();
  }

  readonly #save = coalesce(async () => {
    await new Promise(setImmediate);
    const [before, entry] = [this.#saved, this.#own?.entry];
    if (!entry || entry === before?.entry) return;
    this.#saved = inFolder(() => this.#witness.add(this.ledger, entry));
    if (before) this.#witness.remove(before);
  });

  /** For marks that are accounted for. An equal one stays, or two processes could drop each other's. */
  dropEarlier(marks: Mark[]): void {
    const saved = this.#saved?.entry;
    for (const mark of marks) {
      if (saved && isBefore(mark.entry, saved)) this.#witness.remove(mark);
    }
  }

  /** Refuses unless a mark could be saved. */
  checkWritable(): void {
    inFolder(() => this.#witness.checkWritable());
  }
}
