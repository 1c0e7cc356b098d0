// What can be wrong with the seal, in words that name the place and the way forward.
import { Refusal } from "../../refusal.ts";
import type { Head } from "./chain.ts";
import type { KeyStore } from "./key-store.ts";
import type { Seal } from "./seals.ts";

const OF_AN_EVENT = {
  changed: "was changed after it was sealed",
  missing: "is missing",
  inserted: "was inserted among events that were sealed already",
  reordered: "was reordered: it is not where it was sealed",
};

export type Problem =
  | keyof typeof OF_AN_EVENT
  /** A seal is missing or forged, so no more than a span can be named. */
  | "resealed"
  /** The ledger's end is gone together with its seals. */
  | "cut"
  /** The head that was kept elsewhere is not in this ledger. */
  | "head"
  /** Nothing is known to be wrong, but this machine cannot check the signatures. */
  | "key";

export class SealFault extends Refusal {
  readonly problem: Problem;
  /** The id of the first event that is at fault, or in doubt. */
  readonly event: string | undefined;

  constructor(problem: Problem, event: string | undefined, message: string) {
    super("conflict", message);
    this.problem = problem;
    this.event = event;
  }
}

const WAY_FORWARD =
  "Restore a backup from before that, or accept the ledger as it stands with `desk ledger reseal --accept-changes`.";

export const eventFault = (problem: keyof typeof OF_AN_EVENT, id: string) =>
  new SealFault(
    problem,
    id,
    `The seal is broken: event ${id} ${OF_AN_EVENT[problem]}. ${WAY_FORWARD}`,
  );

export const spanFault = (first: string, last: string) =>
  new SealFault(
    "resealed",
    first,
    `The seal is broken: the seals of events ${first} to ${last} were removed or altered, and those events may have been too. ${WAY_FORWARD}`,
  );

export const truncatedFault = (lost: Head) =>
  new SealFault(
    "cut",
    lost.id,
    `History went back: this machine saw ${lost.count} events sealed, up to ${lost.id}, and the last of them are gone. Unless Redis was restored or failed over, someone has cut the ledger. The service records that, with a P0, when it runs.`,
  );

export const headFault = ({ id, count }: Head, isThere: boolean) =>
  new SealFault(
    "head",
    id,
    isThere
      ? `The ledger does not match that head: the events up to ${id} are not the ${count} that it was made from.`
      : `The ledger does not match that head: its event ${id}, number ${count}, is missing. History went back past it, or the head is another ledger's.`,
  );

export function keyFault(keyStore: KeyStore, { keyId }: Seal) {
  const own = keyStore.key();
  const here = own
    ? `${keyStore.source} holds another (${own.id})`
    : `there is none in ${keyStore.source}`;
  return new SealFault(
    "key",
    undefined,
    `The ledger is sealed with the key ${keyId.slice(0, 6)}, and ${here}. Set DESK_SEAL_KEY on every machine to the key that sealed it, which is in seal.key in that machine's DESK_DATA. If it is lost, run \`desk ledger reseal\`.`,
  );
}
