// Stores and reads the list of recent rejections for each agent and tool (see holds/rejection.ts),
// and carries out what else follows from a rejection.

import { isDeepStrictEqual } from "node:util";
import type { Call } from "../../calls/call.ts";
import { similarAmong } from "../../gate/rejections.ts";
import { endOf, isMadeFrom, isRevocable } from "../../grants/grant.ts";
import type { Hold } from "../../holds/hold.ts";
import type { RejectedCall, Rejection } from "../../holds/rejection.ts";
import {
  mayBeIncomplete,
  recentRejections,
  rejectionToShow,
  withApproval,
  withRejection,
} from "../../holds/rejection.ts";
import type { Records } from "../../ledger/ledger.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import {
  grantOrigins,
  grants,
  OPEN_GRANTS,
} from "../../ledger/views/grants.ts";
import { ifReadable, sideTable } from "../../ledger/views/table.ts";
import { holdArgs, holds } from "../../ledger/views/views.ts";
import type { Act } from "../../team/actor.ts";
import { shortHash } from "../../text/hash.ts";
import { readMaskedCall, readOpenHolds } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import { forEachSettled } from "../for-each-settled.ts";

export const rejections = sideTable<Rejection[]>("denials", "optional");

/** The id of the list that a call belongs to. The call's names must be masked, as a hold's are. */
function listIdOf(call: Omit<Call, "args">): string {
  const { agent, requester, connector, action, account } = call;
  const names = [agent, requester, connector, action, account];
  return shortHash(JSON.stringify(names));
}

export async function listRejection(
  tx: Transaction,
  hold: Hold,
  by: Pick<Act, "at" | "surface">,
) {
  const list = (await tx.get(rejections, listIdOf(hold))) ?? [];
  tx.put(rejections, listIdOf(hold), withRejection(list, hold, by));
}

/** Marks the rejections that the approval of `hold` overrules. */
export async function liftRejections(tx: Transaction, hold: Hold) {
  const list = (await tx.get(rejections, listIdOf(hold))) ?? [];
  const lifted = withApproval(list, hold);
  if (!isDeepStrictEqual(lifted, list))
    tx.put(rejections, listIdOf(hold), lifted);
}

export async function readRejections(
  context: Context,
  records: Records,
  maskedCall: Omit<Call, "args">,
): Promise<Rejection[]> {
  const list = await records.get(rejections, listIdOf(maskedCall));
  return recentRejections(list, context.now());
}

/**
 * The calls behind these entries, except those approved since in their own scope. They are read
 * outside the transaction: a new rejection changes the list, so guarding the list is enough.
 */
export async function readRejectedCalls(
  { ledger }: Context,
  list: Rejection[],
) {
  const read = async (entry: Rejection): Promise<RejectedCall[]> => {
    const { hold: id, at, wasAllowed } = entry;
    const [hold, args = {}] = await Promise.all([
      ledger.get(ifReadable(holds), id),
      ledger.get(ifReadable(holdArgs), id),
    ]);
    return hold ? [{ at, wasAllowed, hold, args }] : [];
  };
  const inForce = list.filter((one) => one.approvedSince !== "here");
  return (await Promise.all(inForce.map(read))).flat();
}

/**
 * Leaves out the holds that no grant may release, because a similar call was rejected. All must be
 * of one agent and tool.
 */
export async function withoutSimilarToRejected(
  context: Context,
  records: Records,
  candidates: Hold[],
): Promise<Hold[]> {
  const [first] = candidates;
  if (!first) return [];
  const list = await readRejections(context, records, first);
  if (list.length === 0) return candidates;
  if (mayBeIncomplete(list)) return [];
  const rejected = await readRejectedCalls(context, list);
  const check = async (hold: Hold) => {
    const call = await readMaskedCall(context, hold);
    const { policy } = context.config;
    const similar = similarAmong(policy, call, rejected, hold.ruling.offer);
    return similar.length > 0 ? [] : [hold];
  };
  return (await Promise.all(candidates.map(check))).flat();
}

/**
 * Adds a warning to the agent's pending holds that are similar to the holds in `rejectedIds`. A
 * hold that opens after a rejection gets the same warning as it opens.
 */
export async function warnOfRejections(
  context: Context,
  agent: string,
  rejectedIds: string[],
): Promise<void> {
  const { ledger, config } = context;
  const lacksWarning = ({ state, earlierDenial }: Hold) =>
    state.status === "pending" && !earlierDenial;
  const pending = (await readOpenHolds(context, agent)).filter(lacksWarning);
  if (pending.length === 0) return;
  const list = rejectedIds.map((hold) => ({ hold, at: context.now() }));
  const rejected = await readRejectedCalls(context, list);
  await forEachSettled(pending, async (hold) => {
    const { id } = hold;
    const ofSameTool = rejected.filter(
      (one) => one.hold.id !== id && listIdOf(one.hold) === listIdOf(hold),
    );
    if (ofSameTool.length === 0) return;
    const call = await readMaskedCall(context, hold);
    const similar = similarAmong(config.policy, call, ofSameTool);
    const refusal = rejectionToShow(similar, hold.digest);
    if (!refusal) return;
    await ledger.transactInBackground(async (tx) => {
      const current = await tx.get(holds, id);
      if (current && lacksWarning(current))
        tx.emit({ type: "hold.warned", hold: id, at: context.now(), refusal });
    });
  });
}

/**
 * A grant ends when the call that it was made from is denied, or its approval undone. `hold` is as
 * it stood before that.
 */
export async function endGrantsMadeFrom(tx: Transaction, hold: Hold, by: Act) {
  for (const id of await possibleGrantsOf(tx, hold)) {
    const grant = await tx.get(ifReadable(grants), id);
    if (grant && isMadeFrom(grant, hold) && isRevocable(grant))
      tx.emit(endOf(grant, "revoked", by.at, by));
  }
}

async function possibleGrantsOf(tx: Transaction, hold: Hold) {
  if (hold.digest) {
    const made = await tx.get(grantOrigins, hold.digest);
    return made?.map(({ id }) => id) ?? [];
  }
  // A hold from ledger format 2 has no digest, and names its grant only while it is approved.
  const made = "approval" in hold.state && hold.state.approval.made;
  return made ? [made.id] : tx.ids(OPEN_GRANTS);
}
