// A card or a notice may be posted in several places. Each posted message is a copy, and is tracked
// here so that it can be updated later.

import type { HoldNotice } from "../../desk/notice.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { sideTable } from "../../ledger/views/table.ts";

/** One message on one platform. The field names are short because every hold stores them. */
export interface Copy {
  /** The person who gets it as a direct message. Absent for a copy in a channel. */
  person?: string;
  /** Why that person gets it, unless all their cards come as direct messages. */
  occasion?: HoldNotice["kind"] | "urgent";
  /** For a direct message, this is known once the conversation has been opened. */
  channel?: string;
  /** The message's id, once it is known to exist. */
  id?: string;
  /** When posting began. It is cleared afterwards, so while it is set the message may or may not exist. */
  tried?: number;
  /** A hash of what the message shows, to skip updates that would change nothing. */
  shown?: string;
  /** The message was deleted, or can no longer be edited. */
  gone?: true;
  /** By the system clock and not the injected one, like `tried`. */
  failingSince?: number;
}

/** Stored under `SUBJECT PLATFORM`, where the subject is the id of what the card or notice is about. */
export const copies = sideTable<Copy[]>("copies", "optional");

export function isSameCopy(a: Copy, b: Copy): boolean {
  return a.person
    ? a.person === b.person && a.occasion === b.occasion
    : !b.person && a.channel === b.channel && a.occasion === b.occasion;
}

/** The copies of one card or notice on one platform. */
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

  /** `check` runs inside the transaction. If it throws, nothing is stored. */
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
