// Reads the events beside their seals, a page of each at a time, up to the first that differs.
import { compareIds } from "../entry-ids.ts";
import type { RawEntry } from "../events.ts";
import type { Ledger } from "../ledger.ts";
import { PAGE_SIZE } from "../reader.ts";
import { extend, type Head, type Mark, markOf, START } from "./chain.ts";
import {
  eventFault,
  headFault,
  keyFault,
  type SealFault,
  spanFault,
} from "./fault.ts";
import type { KeyStore } from "./key-store.ts";
import { isSignedBy, marksOf, newestSeal, SEALS_KEY, sealOf } from "./seals.ts";
import { rememberedHeads, Trail, type Turn } from "./trail.ts";

export interface CheckOptions {
  /** A head that is taken on trust, to leave out what is before it. */
  from?: Head;
  /** A head that was kept elsewhere. */
  kept?: Head;
  /** Ends the check at the first signed head for which it is true. */
  isFarEnough?: (head: Head) => boolean;
  /** Called after each thousand events or so, by a check that is in no hurry. */
  rest?: () => Promise<unknown>;
}

export interface SealCheck {
  /** As far as the seals and the events agree. */
  sealed: Head;
  /** How many events follow the last seal. Unknown once a sealed one differs. */
  unsealed?: number;
  discontinuities: Turn[];
  /** The remembered heads that are on this chain. */
  savedHeads: Head[];
  /** A remembered head that is gone with all after it, as after a restore that is not recorded yet. */
  lost?: Head;
  fault?: SealFault;
}

/** The ledger in runs of any length. */
class Cursor {
  readonly #pages: AsyncGenerator<RawEntry[]>;
  #read: RawEntry[] = [];

  constructor(ledger: Ledger, after: Head) {
    this.#pages = ledger.pages({ from: `(${after.id}` });
  }

  /** Fewer only at the end. */
  async take(count: number): Promise<RawEntry[]> {
    while (this.#read.length < count) {
      const { done, value } = await this.#pages.next();
      if (done) break;
      this.#read = this.#read.concat(value);
    }
    return this.#read.splice(0, count);
  }
}

async function occursAfter(ledger: Ledger, id: string, digest: string) {
  for await (const page of ledger.pages({ from: `(${id}` })) {
    if (page.some((entry) => markOf(entry).digest === digest)) return true;
  }
  return false;
}

async function isSealedAfter(ledger: Ledger, id: string, digest: string) {
  for await (const page of ledger.pages({ key: SEALS_KEY, from: `(${id}` })) {
    if (page.some((raw) => sealOf(raw).marks.includes(digest))) return true;
  }
  return false;
}

/** `found` stands where `sealed` should. */
async function nameDifference(ledger: Ledger, sealed: Mark, found?: Mark) {
  if (found && compareIds(found.id, sealed.id) < 0) {
    const hasMoved =
      (await isSealedAfter(ledger, found.id, found.digest)) &&
      !(await occursAfter(ledger, found.id, found.digest));
    return eventFault(hasMoved ? "reordered" : "inserted", found.id);
  }
  if (await occursAfter(ledger, sealed.id, sealed.digest))
    return eventFault("reordered", sealed.id);
  return eventFault(found?.id === sealed.id ? "changed" : "missing", sealed.id);
}

/** With no keyStore, only the hashes are checked. It is safe beside a running service. */
export async function checkSeal(
  ledger: Ledger,
  keyStore?: KeyStore,
  { from = START, kept, isFarEnough, rest }: CheckOptions = {},
): Promise<SealCheck> {
  // In this order, each covers no more than what is read after it.
  const remembered = keyStore ? await rememberedHeads(ledger, keyStore) : [];
  const trail = new Trail(remembered, from);
  const newest = await newestSeal(ledger);
  const events = new Cursor(ledger, from);
  const key = keyStore?.key();

  let head = from;
  let sealed = from;
  let signed = from;
  /** A seal by another key counts once a later one by this key has been built on it. */
  let firstUnsigned: string | undefined;
  let atKept: Head | undefined;
  const pass = (entry: RawEntry, next: Head, isSealed: boolean) => {
    head = next;
    trail.pass(entry, head, isSealed);
    if (head.id === kept?.id) atKept = head;
  };
  const result = (fault?: SealFault, unsealed?: number): SealCheck => {
    const { discontinuities, savedHeads } = trail;
    return { sealed, unsealed, discontinuities, savedHeads, fault };
  };

  const range = { key: SEALS_KEY, from: `(${from.id}`, to: newest?.head.id };
  let restedAt = from.count;
  for await (const page of newest ? ledger.pages(range) : []) {
    for (const seal of page.map(sealOf)) {
      const marks = marksOf(sealed, seal);
      const entries = await events.take(marks.length);
      firstUnsigned ??= entries[0]?.[0] ?? seal.head.id;
      let end = sealed;
      const heads = marks.map((mark) => {
        end = extend(end, mark);
        return end;
      });
      const isOurs = isSignedBy(key, seal);
      const isWhole =
        end.link === seal.head.link &&
        end.id === seal.head.id &&
        end.count === seal.head.count;
      if (!isWhole || (!isOurs && seal.keyId === key?.id))
        return result(spanFault(firstUnsigned, seal.head.id));

      for (const [at, mark] of marks.entries()) {
        const entry = entries[at];
        const found = entry && markOf(entry);
        if (!entry || found?.id !== mark.id || found.digest !== mark.digest)
          return result(await nameDifference(ledger, mark, found));
        pass(entry, heads[at] as Head, true);
      }
      sealed = end;
      if (isOurs) [signed, firstUnsigned] = [end, undefined];
      if (isOurs && isFarEnough?.(end)) return result();
      if (rest && sealed.count - restedAt >= 1000) {
        restedAt = sealed.count;
        await rest();
      }
    }
  }

  for (;;) {
    const run = await events.take(PAGE_SIZE);
    if (run.length === 0) break;
    for (const entry of run) pass(entry, extend(head, markOf(entry)), false);
  }
  const fitsKept = atKept?.link === kept?.link && atKept?.count === kept?.count;
  const isUnsigned = keyStore && newest && !isSignedBy(key, newest);
  const { lost, fault: ofTrail } = trail.judge(isUnsigned ? sealed : signed);
  const fault =
    (kept && !fitsKept ? headFault(kept, atKept !== undefined) : undefined) ??
    ofTrail ??
    (isUnsigned ? keyFault(keyStore, newest) : undefined);
  return { ...result(fault, head.count - sealed.count), lost };
}

/** For work that would make a forgery last. */
export async function requireIntactSeal(
  ledger: Ledger,
  keyStore?: KeyStore,
  options?: CheckOptions,
) {
  const { fault } = await checkSeal(ledger, keyStore, options);
  if (fault) throw fault;
}
