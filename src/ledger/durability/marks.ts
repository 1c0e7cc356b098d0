// A high-water mark is the id of the latest ledger entry that a process has acknowledged. If Redis
// no longer has that entry, it has lost history.
import { messageOf, Refusal } from "../../refusal.ts";
import { coalesce } from "../../time/coalesce.ts";
import type { Step } from "../commit.ts";
import { compareIds, timeOfEntry } from "../entry-ids.ts";
import { STREAM_KEY } from "../views/table.ts";
import type { Mark, MarkFiles } from "./mark-files.ts";

const isBefore = (one: string, other: string) => compareIds(one, other) < 0;

/** A guard that fails a commit if the mark's entry is missing. */
export function entryGuard({ entry }: Mark): Step {
  return ["has", STREAM_KEY, entry, ""];
}

function refuseOnDiskError<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new Refusal(
      "unavailable",
      `The data folder cannot be used (${messageOf(cause)}), so nothing is released. Fix DESK_DATA, or the folder that the error names.`,
      { cause },
    );
  }
}

/** This process's own mark, and those that other processes of this machine have saved. */
export class HighWaterMarks {
  readonly files: MarkFiles;
  ledgerId = "";
  /** Entries up to this time may be missing, because they were archived or their loss is on record. */
  requiredAfter = 0;
  readonly #lastSealedEntry: () => Promise<string | undefined>;
  #own?: Mark;
  /** The version of `#own` that is on disk. */
  #saved?: Mark;

  /** The last entry that this machine saw sealed counts as one more mark. */
  constructor(
    files: MarkFiles,
    lastSealedEntry: () => Promise<string | undefined>,
  ) {
    this.files = files;
    this.#lastSealedEntry = lastSealedEntry;
  }

  async all(): Promise<Mark[]> {
    const sealed = await this.#lastSealedEntry();
    const marks = refuseOnDiskError(() => this.files.read(this.ledgerId));
    if (this.#own) marks.push(this.#own);
    if (sealed) marks.push({ entry: sealed });
    return marks;
  }

  /** Whether the absence of the mark's entry would be a new loss. */
  isRequired({ entry }: Mark): boolean {
    return timeOfEntry(entry) > this.requiredAfter;
  }

  /** Every commit checks this process's mark, so that the mark never advances past an unnoticed loss. */
  guards(): Step[] {
    const own = this.#own;
    return own && this.isRequired(own) ? [entryGuard(own)] : [];
  }

  /** Whether `entry` is the saved mark, and no other of `marks` has a file left to remove. */
  isUpToDate(entry: string, marks: Mark[]): boolean {
    return (
      this.#saved?.entry === entry &&
      marks.every((mark) => !mark.paths || mark.entry === entry)
    );
  }

  /** Moves this process's mark forward and saves it. Calls that come together share one file. */
  advance(entry: string): Promise<void> {
    const own = this.#own;
    if (!own || !this.isRequired(own) || isBefore(own.entry, entry))
      this.#own = { entry };
    return this.#save();
  }

  readonly #save = coalesce(async () => {
    await new Promise(setImmediate);
    const previous = this.#saved;
    const entry = this.#own?.entry;
    if (!entry || entry === previous?.entry) return;
    this.#saved = refuseOnDiskError(() => this.files.add(this.ledgerId, entry));
    if (previous) this.files.remove(previous);
  });

  /**
   * Removes those of the checked marks that are older than the saved one. An equal mark stays, or
   * two processes could remove each other's.
   */
  removeOlder(checked: Mark[]): void {
    const saved = this.#saved?.entry;
    for (const mark of checked) {
      if (saved && isBefore(mark.entry, saved)) this.files.remove(mark);
    }
  }

  /** Throws unless a mark could be saved. */
  checkWritable(): void {
    refuseOnDiskError(() => this.files.checkWritable());
  }
}
