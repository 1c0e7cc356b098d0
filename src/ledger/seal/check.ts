// Verifies the ledger against its seals. It reads both streams side by side, a page at a time, and
// stops at the first event that differs. It is safe to run beside a service.
import { compareIds } from "../entry-ids.ts";
import type { RawEntry } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { PAGE_SIZE } from "../reader.ts";
import {
  digestOf,
  type EventDigest,
  extend,
  type Head,
  headsAfter,
  START,
} from "./chain.ts";
import {
  eventFault,
  headFault,
  keyFault,
  type SealFault,
  spanFault,
} from "./fault.ts";
import type { KeyStore } from "./key-store.ts";
import {
  type Discontinuity,
  SavedHeadsCheck,
  savedHeadsOf,
} from "./saved-heads.ts";
import {
  digestsIn,
  isSignedBy,
  newestSeal,
  SEALS_KEY,
  sealOf,
} from "./seals.ts";

const THROTTLE_EVERY_EVENTS = 1000;

interface CheckOptions {
  /** A head to start from. It is trusted, and the events up to it are not read. */
  from?: Head;
  /** A head that the user kept elsewhere, which the chain must pass through. */
  kept?: Head;
  /** Ends the check at the first signed head for which it is true. */
  isFarEnough?: (head: Head) => boolean;
  /** Awaited now and then, so that a background check can slow itself down. */
  throttle?: () => Promise<unknown>;
}

export interface SealCheck {
  /** The last head up to which the seals and the events agree. */
  sealed: Head;
  /** How many events follow the last seal. Unknown if the check ended early. */
  unsealed?: number;
  discontinuities: Discontinuity[];
  /** The saved heads that lie on this chain. */
  savedHeads: Head[];
  /** A saved head that is gone with everything after it, as after a restore that is not recorded yet. */
  lost?: Head;
  fault?: SealFault;
}

/** Reads the ledger in batches of any size. */
class Cursor {
  readonly #pages: AsyncGenerator<RawEntry[]>;
  #buffer: RawEntry[] = [];

  constructor(ledger: Ledger, after: Head) {
    this.#pages = ledger.pages({ from: `(${after.id}` });
  }

  /** Returns fewer than `count` only at the end of the ledger. */
  async take(count: number): Promise<RawEntry[]> {
    while (this.#buffer.length < count) {
      const { done, value } = await this.#pages.next();
      if (done) break;
      this.#buffer = this.#buffer.concat(value);
    }
    return this.#buffer.splice(0, count);
  }
}

async function occursLater(ledger: Ledger, { id, digest }: EventDigest) {
  for await (const page of ledger.pages({ from: `(${id}` })) {
    if (page.some((entry) => digestOf(entry).digest === digest)) return true;
  }
  return false;
}

async function isSealedLater(ledger: Ledger, { id, digest }: EventDigest) {
  for await (const page of ledger.pages({ key: SEALS_KEY, from: `(${id}` })) {
    if (page.some((raw) => sealOf(raw).digests.includes(digest))) return true;
  }
  return false;
}

/** Works out what was done to the ledger, given that it has `found` where a seal has `expected`. */
async function diagnose(
  ledger: Ledger,
  expected: EventDigest,
  found: EventDigest | undefined,
): Promise<SealFault> {
  if (found && compareIds(found.id, expected.id) < 0) {
    const wasMoved =
      (await isSealedLater(ledger, found)) &&
      !(await occursLater(ledger, found));
    return eventFault(wasMoved ? "reordered" : "inserted", found.id);
  }
  if (await occursLater(ledger, expected))
    return eventFault("reordered", expected.id);
  const problem = found?.id === expected.id ? "changed" : "missing";
  return eventFault(problem, expected.id);
}

const isSameHead = (a: Head | undefined, b: Head) =>
  a?.link === b.link && a.id === b.id && a.count === b.count;

/** Without a key store, it checks the hashes but not the signatures. */
export async function checkSeal(
  ledger: Ledger,
  keyStore?: KeyStore,
  { from = START, kept, isFarEnough, throttle }: CheckOptions = {},
): Promise<SealCheck> {
  // Read the saved heads, then the newest seal, then the events. While a service keeps writing,
  // each then covers no more than the next.
  const savedHeads = keyStore ? await savedHeadsOf(ledger, keyStore) : [];
  const saved = new SavedHeadsCheck(savedHeads, from);
  const newest = await newestSeal(ledger);
  const events = new Cursor(ledger, from);
  const key = keyStore?.key();

  let sealed = from;
  let signed = from;
  /** The first event after `signed`. Another key's seal is trusted only once ours builds on it. */
  let firstUnsigned: string | undefined;
  let headAtKept: Head | undefined;
  const visit = (entry: RawEntry, head: Head, isSealed: boolean) => {
    saved.visit(entry, head, isSealed);
    if (head.id === kept?.id) headAtKept = head;
  };
  const result = (fault?: SealFault): SealCheck => {
    const { discontinuities, matched } = saved;
    return { sealed, discontinuities, savedHeads: matched, fault };
  };

  const range = { key: SEALS_KEY, from: `(${from.id}`, to: newest?.head.id };
  let throttledAt = from.count;
  for await (const page of newest ? ledger.pages(range) : []) {
    for (const seal of page.map(sealOf)) {
      // First, the seal must follow from the one before, and be signed by the key that it names.
      const digests = digestsIn(seal, sealed);
      const heads = headsAfter(sealed, digests);
      const entries = await events.take(digests.length);
      firstUnsigned ??= entries[0]?.[0] ?? seal.head.id;
      const isOurs = isSignedBy(key, seal);
      const isForged = !isOurs && seal.keyId === key?.id;
      if (isForged || !isSameHead(heads.at(-1), seal.head))
        return result(spanFault(firstUnsigned, seal.head.id));

      // Second, each event must match its digest in the seal.
      for (const [index, expected] of digests.entries()) {
        const entry = entries[index];
        const found = entry && digestOf(entry);
        const isSame =
          found?.id === expected.id && found.digest === expected.digest;
        if (!entry || !isSame)
          return result(await diagnose(ledger, expected, found));
        visit(entry, heads[index] as Head, true);
      }

      sealed = seal.head;
      if (isOurs) {
        signed = sealed;
        firstUnsigned = undefined;
        if (isFarEnough?.(sealed)) return result();
      }
      if (throttle && sealed.count - throttledAt >= THROTTLE_EVERY_EVENTS) {
        throttledAt = sealed.count;
        await throttle();
      }
    }
  }

  // The events after the last seal can still be compared with the saved and kept heads.
  let end = sealed;
  for (;;) {
    const entries = await events.take(PAGE_SIZE);
    if (entries.length === 0) break;
    for (const entry of entries) {
      end = extend(end, digestOf(entry));
      visit(entry, end, false);
    }
  }

  const lacksKey = keyStore && newest && !isSignedBy(key, newest);
  let { lost, fault } = saved.finish(lacksKey ? sealed : signed);
  if (kept && !isSameHead(headAtKept, kept))
    fault = headFault(kept, headAtKept !== undefined);
  if (lacksKey) fault ??= keyFault(keyStore, newest);
  return { ...result(fault), unsealed: end.count - sealed.count, lost };
}

/** For work that would make a forgery permanent, such as a rebuild or archiving. */
export async function requireIntactSeal(
  ledger: Ledger,
  keyStore?: KeyStore,
  options?: CheckOptions,
) {
  const { fault } = await checkSeal(ledger, keyStore, options);
  if (fault) throw fault;
}
