// What happens when Redis has lost the ledger's latest events, as after a restore or a failover.
// Stored records call such a loss a `rewind`.
import { REWIND_KEY } from "../../findings/finding.ts";
import { endOf } from "../../grants/grant.ts";
import { iso } from "../../holds/answer.ts";
import { isRecorded, type Loss, type Rewind } from "../../holds/rewind.ts";
import { readServer } from "../../ledger/durability/server.ts";
import { timeOfEntry } from "../../ledger/entry-ids.ts";
import { grants, OPEN_GRANTS } from "../../ledger/views/grants.ts";
import { faults } from "../../ledger/views/views.ts";
import { Refusal } from "../../refusal.ts";
import { readPauses } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import {
  clearFaultIn,
  type Fault,
  faultId,
  openFaults,
  raiseFaultIn,
} from "../findings/faults.ts";
import { revokeIn } from "./tokens.ts";

const keyOf = ({ number }: Rewind) => `${REWIND_KEY}${number}`;

const CAUSES: Record<Loss["cause"], string> = {
  missing:
    "Redis was restored, emptied or failed over, or the data folder is a copy.",
  unvouched:
    "Redis was restarted or replaced, and a machine that used it has not come back to say that nothing is missing.",
  accepted: "The ledger's seal was broken, and its changes have been accepted.",
};

function faultOf(rewind: Rewind): Fault {
  const { cause, since, at } = rewind;
  const span = since
    ? `between ${iso(since)} and ${iso(at)}`
    : `before ${iso(at)}`;
  const isSure = cause === "missing";
  return {
    key: keyOf(rewind),
    severity: "P0",
    title: `The ledger's history ${isSure ? "has" : "may have"} gone back: decisions, pauses and revocations may be lost`,
    detail: [
      CAUSES[cause],
      `Whatever was stored ${span} may be lost: denials, pauses, revocations of tokens and grants, new tokens and holds, answers, and the record of calls that ran.`,
      "Unused approvals are pending again, and their calls may have run already. Grants have ended, and limits count as spent.",
      "Calls that the policy allows need approval too, until a manager settles this.",
      "Go through `desk token list`, pause again if a pause was in force, and end with `desk ledger settle`.",
    ].join(" "),
  };
}

/** Revokes again the tokens that this machine remembers as revoked, in case those events were lost. */
export async function revokeAgain(context: Context, hashes: string[]) {
  await context.ledger.transact((tx) => revokeIn(context, tx, hashes));
}

/** Voids every approval and grant in one write, since the lost events may have used them. Each hold is updated when it is next read. */
export async function recordHistoryLoss(
  context: Context,
  loss: Loss,
): Promise<void> {
  const { ledger } = context;
  const fault = await ledger.transact(async (tx) => {
    const pauses = await readPauses(tx);
    const at = context.now();
    if (isRecorded(loss, pauses.rewind)) return undefined;
    const rewind = { ...loss, number: pauses.made + 1, at };
    tx.emit({ type: "history.rewound", at, rewind });
    for (const id of await ledger.ids(OPEN_GRANTS)) {
      const grant = await tx.get(grants, id);
      if (grant && !grant.ended) tx.emit(endOf(grant, "rewind", at));
    }
    const fault = faultOf(rewind);
    await raiseFaultIn(context, tx, fault);
    return fault;
  });
  if (fault) context.log.error(`${fault.title}. ${fault.detail}`);
}

/** Calls are held while a loss is unsettled, so its P0 returns to the desk even if someone resolved or deferred it. */
export function showUnsettledLoss(context: Context): Promise<void> {
  return context.ledger.transactInBackground(async (tx) => {
    const { rewind } = await readPauses(tx);
    if (!rewind || rewind.isSettled) return;
    const fault = faultOf(rewind);
    // Raising the fault again reopens a resolved item, but a deferred one must be woken.
    const shown = await tx.get(faults, faultId(fault.key));
    if (shown?.answer?.action === "defer")
      tx.emit({ type: "finding.woke", at: context.now(), finding: shown.id });
    await raiseFaultIn(context, tx, fault);
  });
}

/** Returns false if there was nothing to settle. It checks no authority, since anyone who can reach Redis could make a token. */
export async function settleHistoryLoss(context: Context): Promise<boolean> {
  const known = (await readPauses(context.ledger)).rewind;
  return context.ledger.transact(async (tx) => {
    const { rewind } = await readPauses(tx);
    if (!rewind || rewind.isSettled) return false;
    // The transaction itself can discover a new loss, which the person has not seen yet.
    if (rewind.number !== known?.number) {
      const { title, detail } = faultOf(rewind);
      throw new Refusal(
        "conflict",
        `Nothing is settled, since this has only now been noticed. ${title}. ${detail}`,
      );
    }
    tx.emit({ type: "history.settled", at: context.now() });
    for (const { key } of await openFaults(context)) {
      if (key.startsWith(REWIND_KEY)) await clearFaultIn(context, tx, key);
    }
    return true;
  });
}

/** A changed ledger that someone accepts may lack a use or a denial, so it counts as a loss. `since` is its last sound entry. */
export async function recordAcceptedLoss(context: Context, since: string) {
  const { id: server, now } = await readServer(context.ledger.redis);
  await recordHistoryLoss(context, {
    cause: "accepted",
    server,
    since: timeOfEntry(since),
    lastKnown: now,
    through: now,
  });
}
