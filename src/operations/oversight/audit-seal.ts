// Checks the seal over only the period that an audit reads, so that the audit of one day stays quick.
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
import { DAY } from "../../time/duration.ts";
import { faultId } from "../findings/faults.ts";
import { isAfterPeriod, type ReportContext, startFor } from "./period.ts";
import { BROKEN_SEAL } from "./seal.ts";

/** The last seal up to `time`. The archive can only be read forwards, so this tries ever longer spans before `time`. */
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
  { ledger, keyStore }: ReportContext,
  { since, until }: AuditQuery,
) {
  // The worker has found a break. It may lie outside the period, so check everything.
  if (await ledger.get(faults, faultId(BROKEN_SEAL)))
    return checkSeal(ledger, keyStore);
  const from = await sealBefore(ledger, timeOfEntry(startFor(since)));
  const isFarEnough = (head: Head) =>
    isAfterPeriod(head.id, timeOfEntry(head.id), until);
  return checkSeal(ledger, keyStore, { from, isFarEnough });
}

async function checkOnce(context: ReportContext, query: AuditQuery) {
  const { ledger, keyStore } = context;
  const wasSealed =
    keyStore?.readHeads().heads.length || (await lastSeal(ledger));
  if (!wasSealed) return undefined;
  const { fault, lost } = await checkPeriod(context, query).catch(
    async (error) => {
      // The audit has read its own period's files, so this file is outside it. Check only what Redis holds.
      if (!(error instanceof UnreadableFile)) throw error;
      return checkSeal(ledger, keyStore, {
        from: await archiveBoundary(ledger),
      });
    },
  );
  return fault ?? (lost && truncatedFault(lost));
}

/** Reports a fault only if two checks in a row find one, since a failover during a check can look like a forgery. */
export async function findSealFault(
  context: ReportContext,
  query: AuditQuery,
): Promise<SealFault | undefined> {
  return (await checkOnce(context, query)) && checkOnce(context, query);
}

/** False if the events may be sound: the ledger only lost its end, or this machine has no key to check with. */
export function isBroken(
  { problem }: SealFault,
  { keyStore }: ReportContext,
): boolean {
  return problem === "key" ? keyStore?.key() !== undefined : problem !== "cut";
}
