// What can be wrong with the seal. Each message names the event and says what to do.
import { Refusal } from "../../refusal.ts";
import type { Head } from "./chain.ts";
import type { KeyStore } from "./key-store.ts";
import type { Seal } from "./seals.ts";

const EVENT_PROBLEMS = {
  changed: "was changed after it was sealed",
  missing: "is missing",
  inserted: "was inserted among events that were sealed already",
  reordered: "was reordered: it is not where it was sealed",
};

type Problem =
  | keyof typeof EVENT_PROBLEMS
  /** A seal is missing or forged, so only a span of events can be named. */
  | "resealed"
  /** The last events are gone, together with their seals. */
  | "cut"
  /** The head that was kept elsewhere is not in this ledger. */
  | "head"
  /** Nothing is known to be wrong, but this machine cannot check the signatures. */
  | "key";

export class SealFault extends Refusal {
  readonly problem: Problem;
  /** The id of the first event that was altered, or may have been. */
  readonly event: string | undefined;

  constructor(problem: Problem, event: string | undefined, message: string) {
    super("conflict", message);
    this.problem = problem;
    this.event = event;
  }
}

const HOW_TO_FIX =
  "Restore a backup from before that, or accept the ledger as it stands with `desk ledger reseal --accept-changes`.";

export const eventFault = (problem: keyof typeof EVENT_PROBLEMS, id: string) =>
  new SealFault(
    problem,
    id,
    `The seal is broken: event ${id} ${EVENT_PROBLEMS[problem]}. ${HOW_TO_FIX}`,
  );

export const spanFault = (first: string, last: string) =>
  new SealFault(
    "resealed",
    first,
    `The seal is broken: the seals of events ${first} to ${last} were removed or altered, and those events may have been too. ${HOW_TO_FIX}`,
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
