import type { Ledger } from "../../ledger/ledger.ts";
import { sideTable } from "../../ledger/views/table.ts";

/** One message on one platform. Every hold has these, so they are short. */
export interface Copy {
  /** Whose DMs it is in. Absent for a copy in a channel. */
  person?: string;
  /** Why they get it, if not because cards go to their DMs. */
  occasion?: "reminder" | "escalation";
  /** For a DM, known once it has been opened. */
  channel?: string;
  /** The message's id, once it is known to exist. */
  id?: string;
  /** Written before a post and removed after it. While it is set, the message may or may not exist. */
  tried?: number;
  /** A fingerprint of what the message shows. */
  shown?: string;
  /** It was there once, and was deleted or frozen. */
  gone?: true;
  /** By the real clock, like `tried`. */
  failingSince?: number;
}

/** By the id of what the card or the notice is about, and then the platform. */
export const copies = sideTable<Copy[]>("copies", "optional");

export function isSameCopy(a: Copy, b: Copy): boolean {
  return a.person
    ? a.person === b.person && a.occasion === b.occasion
    : !b.person && a.channel === b.channel && a.occasion === b.occasion;
}

/** Where the copies of one hold's card, or of one notice, are on one platform. */
export class Copies {
  readonly #ledger: Ledger;
  readonly #id: string;

  constructor(ledger: Ledger, platform: string, subject: string) {
    this.#ledger = ledger;
    this.#id = `${subject} ${platform}`;
  }

  async all(): Promise<Copy[]> {
    return (await this.#ledger.get(copies, this.#id)) ?? [];
  }

  /** Asks for a copy, unless there is one already. */
  request(copy: Copy): Promise<void> {
    return this.#change((all) =>
      all.some((one) => isSameCopy(one, copy)) ? all : [...all, copy],
    );
  }

  /** If `check` throws, nothing is stored. No rival's write can come between it and the saving. */
  save(copy: Copy, check?: () => void): Promise<void> {
    return this.#change((all) => {
      check?.();
      return [...all.filter((one) => !isSameCopy(one, copy)), copy];
    });
  }

  #change(change: (all: Copy[]) => Copy[]): Promise<void> {
    return this.#ledger.transact(async (tx) => {
      tx.put(copies, this.#id, change((await tx.get(copies, this.#id)) ?? []));
    });
  }
}
