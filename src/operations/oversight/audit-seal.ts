// The seal, checked for just the period that an audit reads, so that a day's audit stays quick.

import { UnreadableFile } from "../../ledger/archive/file.ts";
import { timeOfEntry } from "../../ledger/entry-ids.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Head } from "../../ledger/seal/chain.ts";
import { checkSeal } from "../../ledger/seal/check.ts";
import { type SealFault, truncatedFault } from "../../ledger/seal/fault.ts";
import {
  archiveBoundary,
  lastSeal,
  SEALS_KEY,
  sealOf,
} from "../../ledger/seal/seals.ts";
import { faults } from "../../ledger/views/views.ts";
import type { AuditQuery } from "../../reports/query.ts";
import { isPast, startFor } from "../../reports/stretches.ts";
import { DAY } from "../../time/duration.ts";
import type { Context } from "../context.ts";
import { faultId } from "../findings/faults.ts";
import { BROKEN_SEAL } from "./seal.ts";

type Sealed = Pick<Context, "ledger" | "keyStore">;

/** The last seal up to `time`. The archive is read only forwards, so the search widens. */
async function sealBefore(ledger: Ledger, time: number) {
  let head: Head | undefined;
  for (let span = DAY, to = time; !head && to > 0; to -= span, span *= 2) {
    const range = { from: String(Math.max(to - span, 0)), to: String(to) };
    for await (const page of ledger.pages({ key: SEALS_KEY, ...range }))
      head = page.map(sealOf).at(-1)?.head;
  }
  return head;
}

async function checkPeriod(
  { ledger, keyStore }: Sealed,
  { since, until }: AuditQuery,
) {
  // The worker has found a break, which may lie outside the period.
  if (await ledger.get(faults, faultId(BROKEN_SEAL)))
    return checkSeal(ledger, keyStore);
  const from = await sealBefore(ledger, timeOfEntry(startFor(since)));
  const isFarEnough = (head: Head) =>
    isPast([head], ({ id }) => timeOfEntry(id), until);
  return checkSeal(ledger, keyStore, { from, isFarEnough });
}

async function findFault(context: Sealed, query: AuditQuery) {
  const { ledger, keyStore } = context;
  const wasSealed = keyStore?.recall().heads.length || (await lastSeal(ledger));
  if (!wasSealed) return undefined;
  const { fault, lost } = await checkPeriod(context, query).catch(
    async (error) => {
      // The audit has read every file of its own period, so this is another's.
      if (!(error instanceof UnreadableFile)) throw error;
      return checkSeal(ledger, keyStore, {
        from: await archiveBoundary(ledger),
      });
    },
  );
  return fault ?? (lost && truncatedFault(lost));
}

/** What two checks in a row find: a failover in the middle of one can look like a forgery. */
export async function sealFaultIn(
  context: Sealed,
  query: AuditQuery,
): Promise<SealFault | undefined> {
  return (await findFault(context, query)) && findFault(context, query);
}

/** False where nothing is known to be wrong with the events: history went back, or there is no key to check with. */
export function isBroken(
  { problem }: SealFault,
  { keyStore }: Sealed,
): boolean {
  return problem === "key" ? keyStore?.key() !== undefined : problem !== "cut";
}
