// The seal makes tampering with the ledger evident. Each event is hashed into a chain, and the chain
// is signed with a key that is not in Redis. Someone who can edit Redis but lacks the key cannot
// change, remove, insert or reorder a sealed event unnoticed.
//
// Every service process does this once a second:
//   1. Read the newest seal, and check that this machine's key signed it (seals.ts, key-store.ts).
//   2. Check that the chain still passes through the heads that this machine saved on disk
//      (saved-heads.ts). Otherwise, deleting the seals would get a forged ledger signed afresh.
//   3. Hash the new events onto the chain (chain.ts), and store a signed seal for them. Processes
//      may race, because a seal is stored only on top of the newest.
//   4. Save the new head on disk.
//
// check.ts verifies the events against their seals.
import { compareIds } from "../entry-ids.ts";
import type { Ledger } from "../ledger.ts";
import { digestOf, type Head, headsAfter, START } from "./chain.ts";
import { checkSeal } from "./check.ts";
import { keyFault, spanFault, truncatedFault } from "./fault.ts";
import type { KeyStore } from "./key-store.ts";
import { savedHeadsOf } from "./saved-heads.ts";
import {
  addSeal,
  archiveBoundary,
  isSignedBy,
  lastSeal,
  newestSeal,
} from "./seals.ts";

interface StartingPoint {
  /** The head that the next seal builds on. */
  sealed: Head;
  /** The saved heads that lie on this chain. */
  savedHeads: Head[];
}

async function hasSeal(ledger: Ledger, { id, link }: Head): Promise<boolean> {
  return (await lastSeal(ledger, id))?.head.link === link;
}

/** The newest seal, if there is one. Throws unless this machine's key signed it. */
export async function newestOwnSeal(ledger: Ledger, keyStore: KeyStore) {
  const newest = await newestSeal(ledger);
  const key = keyStore.key();
  if (!newest || isSignedBy(key, newest)) return newest;
  if (newest.keyId !== key?.id) throw keyFault(keyStore, newest);
  throw spanFault(newest.head.id, newest.head.id);
}

/** The newest of `heads`, up to `sealed`, whose seal is still in Redis. */
async function newestStillSealed(ledger: Ledger, heads: Head[], sealed: Head) {
  for (const head of heads.toReversed()) {
    if (compareIds(head.id, sealed.id) <= 0 && (await hasSeal(ledger, head)))
      return head;
  }
  return undefined;
}

/** Throws unless the ledger still has everything that this machine saw sealed, or its loss is on record. */
async function findStartingPoint(
  ledger: Ledger,
  keyStore: KeyStore,
): Promise<StartingPoint> {
  const savedHeads = await savedHeadsOf(ledger, keyStore);
  const sealed = (await newestOwnSeal(ledger, keyStore))?.head ?? START;
  const last = savedHeads.at(-1);
  if (!last || last.link === sealed.link) return { sealed, savedHeads };
  const stillSealed = await newestStillSealed(ledger, savedHeads, sealed);
  if (stillSealed === last) return { sealed, savedHeads };

  // Some seals are gone, so hash the events after the last one that is known to be good.
  const from = stillSealed ?? (await archiveBoundary(ledger));
  const check = await checkSeal(ledger, keyStore, { from });
  if (check.fault) throw check.fault;
  if (check.lost) throw truncatedFault(check.lost);
  return check;
}

/** Seals up to the end of the ledger. `isDone` is false if another process stored a seal first. */
export async function sealFrom(
  ledger: Ledger,
  keyStore: KeyStore,
  { sealed, savedHeads }: StartingPoint,
): Promise<{ head: Head; isDone: boolean }> {
  const savedLinks = new Map(savedHeads.map((one) => [one.count, one.link]));
  const heads = [...savedHeads];
  let after = sealed;
  let isDone = true;
  for await (const page of ledger.pages({ from: `(${sealed.id}` })) {
    const digests = page.map(digestOf);
    const chain = headsAfter(after, digests);
    const head = chain.at(-1) ?? after;
    // When deleted seals are made again, the events may have changed since they were checked.
    const altered = chain.find(
      ({ count, link }) => (savedLinks.get(count) ?? link) !== link,
    );
    if (altered) throw spanFault(digests[0]?.id ?? altered.id, altered.id);
    const key = keyStore.ensureKey();
    isDone = await addSeal(ledger, key, { after, digests, head });
    if (!isDone) break;
    heads.push(head);
    after = head;
  }
  const isUnsaved =
    after.count > 0 && keyStore.readHeads().heads.at(-1)?.link !== after.link;
  // Wait for the replicas first, or a failover that lost nothing acknowledged would look like a loss.
  if (isUnsaved && (await ledger.read(() => hasSeal(ledger, after))))
    keyStore.saveHeads([...heads, after]);
  return { head: after, isDone };
}

/** Seals every event stored so far, and returns the head. Throws a SealFault if it is not safe to. */
export async function sealNow(
  ledger: Ledger,
  keyStore: KeyStore,
): Promise<Head | undefined> {
  const end = (await ledger.last())?.id ?? START.id;
  for (;;) {
    const start = await findStartingPoint(ledger, keyStore);
    const { head, isDone } = await sealFrom(ledger, keyStore, start);
    if (isDone || compareIds(head.id, end) >= 0)
      return head.count > 0 ? head : undefined;
  }
}

/** For a command. It must not start a chain, because its data folder, and so its key, may not be the service's. */
export async function sealIfStarted(ledger: Ledger, keyStore: KeyStore) {
  if (await lastSeal(ledger)) await sealNow(ledger, keyStore);
}
