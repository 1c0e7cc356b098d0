// Adds seals. Any number of processes may do so at once: a seal is stored only on top of the newest.
import { compareIds } from "../entry-ids.ts";
import type { Ledger } from "../ledger.ts";
import { extend, type Head, markOf, START } from "./chain.ts";
import { checkSeal } from "./check.ts";
import { keyFault, spanFault, truncatedFault } from "./fault.ts";
import type { KeyStore } from "./key-store.ts";
import {
  addSeal,
  archiveBoundary,
  isSignedBy,
  lastSeal,
  newestSeal,
} from "./seals.ts";
import { rememberedHeads } from "./trail.ts";

/** Where sealing can go on from, and the remembered heads that are on that chain. */
export interface Footing {
  sealed: Head;
  savedHeads: Head[];
}

async function hasSeal(ledger: Ledger, { id, link }: Head): Promise<boolean> {
  return (await lastSeal(ledger, id))?.head.link === link;
}

/** Refuses if this machine's key did not sign it. */
export async function newestOwnSeal(ledger: Ledger, keyStore: KeyStore) {
  const newest = await newestSeal(ledger);
  const key = keyStore.key();
  if (!newest || isSignedBy(key, newest)) return newest;
  const { id } = newest.head;
  throw newest.keyId === key?.id
    ? spanFault(id, id)
    : keyFault(keyStore, newest);
}

/** Refuses unless all that this machine saw sealed is accounted for. */
async function findFooting(
  ledger: Ledger,
  keyStore: KeyStore,
): Promise<Footing> {
  const savedHeads = await rememberedHeads(ledger, keyStore);
  const newest = await newestOwnSeal(ledger, keyStore);
  const sealed = newest?.head ?? START;
  const last = savedHeads.at(-1);
  if (!last || last.link === sealed.link) return { sealed, savedHeads };

  let from: Head | undefined;
  for (const head of savedHeads.toReversed()) {
    if (compareIds(head.id, sealed.id) > 0) continue;
    if (!(await hasSeal(ledger, head))) continue;
    if (head === last) return { sealed, savedHeads };
    from = head;
    break;
  }
  from ??= await archiveBoundary(ledger);
  const { fault, lost, ...footing } = await checkSeal(ledger, keyStore, {
    from,
  });
  if (fault) throw fault;
  if (lost) throw truncatedFault(lost);
  return footing;
}

/** Seals up to the end of the ledger, or until another process gets in first, which `isDone` tells. */
export async function sealFrom(
  ledger: Ledger,
  keyStore: KeyStore,
  { sealed, savedHeads }: Footing,
): Promise<{ head: Head; isDone: boolean }> {
  const known = new Map(savedHeads.map(({ count, link }) => [count, link]));
  const heads = [...savedHeads];
  let after = sealed;
  let isDone = true;
  for await (const page of ledger.pages({ from: `(${sealed.id}` })) {
    const marks = page.map(markOf);
    let head = after;
    for (const mark of marks) {
      head = extend(head, mark);
      // Where lost seals are made again, the events may have changed since they were checked.
      if ((known.get(head.count) ?? head.link) !== head.link)
        throw spanFault(marks[0]?.id ?? head.id, head.id);
    }
    isDone = await addSeal(ledger, keyStore.ensureKey(), {
      after,
      marks,
      head,
    });
    if (!isDone) break;
    heads.push(head);
    after = head;
  }
  const isNews =
    after.count > 0 && keyStore.recall().heads.at(-1)?.link !== after.link;
  if (isNews && (await ledger.read(() => hasSeal(ledger, after))))
    keyStore.remember([...heads, after]);
  return { head: after, isDone };
}

/** Seals every event that is stored by now, and gives the head. Throws a SealFault if it must not. */
export async function sealNow(
  ledger: Ledger,
  keyStore: KeyStore,
): Promise<Head | undefined> {
  const end = (await ledger.last())?.id ?? START.id;
  for (;;) {
    const footing = await findFooting(ledger, keyStore);
    const { head, isDone } = await sealFrom(ledger, keyStore, footing);
    if (isDone || compareIds(head.id, end) >= 0)
      return head.count > 0 ? head : undefined;
  }
}

/** For a command that has stored events. It never starts a chain: its folder may not be the service's. */
export async function sealIfStarted(ledger: Ledger, keyStore: KeyStore) {
  if (await lastSeal(ledger)) await sealNow(ledger, keyStore);
}
