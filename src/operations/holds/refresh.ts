// Brings holds up to date when their agent is not asking: before a vote, on a timer, and after a
// pause or an edit of the policy or the team. Only the masked copy of the call is known then.

import pTimeout from "p-timeout";
import { newRulingOf } from "../../gate/refresh.ts";
import { recheckEdit } from "../../gate/verdict/edited.ts";
import { rejudge } from "../../gate/verdict/rejudge.ts";
import { remindersDue } from "../../holds/deadlines.ts";
import { isOpen } from "../../holds/hold.ts";
import { blockHold } from "../../holds/refresh.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { holds, holdsOf, OPEN_HOLDS } from "../../ledger/views/views.ts";
import type { Act } from "../../team/actor.ts";
import { SECOND } from "../../time/duration.ts";
import { readMaskedCall } from "../access/in-force.ts";
import type { Context } from "../context.ts";
import { forEachSettled } from "../for-each-settled.ts";
import { HoldWriter } from "./writer.ts";

/** Loads a hold and brings it up to date. `voter` is about to vote, so their chat groups are looked up. */
export async function loadRefreshed(
  context: Context,
  tx: Transaction,
  id: string,
  voter?: Act,
): Promise<HoldWriter> {
  const writer = await HoldWriter.load(context, tx, id);
  await refreshFromStored(writer, voter);
  return writer;
}

/** Applies today's policy, team and time to a hold. No request is at hand, so its stored, masked arguments are judged. */
export async function refreshFromStored(writer: HoldWriter, voter?: Act) {
  const { hold, context } = writer;
  const { policy } = context.config;
  const hasPolicyChanged = isOpen(hold) && hold.ruling.policy !== policy.hash;
  const judged = hasPolicyChanged
    ? rejudge(hold, (await readMaskedCall(context, hold)).args, policy)
    : undefined;
  const ruling = judged && newRulingOf(judged);
  await writer.refresh(ruling, voter);
  // The hold ends now, so that its card does not offer or show an approval that cannot be used.
  if (judged?.verdict === "block")
    await writer.apply(blockHold(writer.hold, judged.reason));
  if (writer.hold.edited) {
    const call = await readMaskedCall(context, hold);
    const { team } = writer.snapshot;
    await writer.apply(recheckEdit(writer.hold, call, { policy, team }));
  }
}

/** Records whatever time, the team and the policy have done to a hold. Safe to run at any time. */
export function refreshHold(context: Context, id: string): Promise<void> {
  return context.ledger.transactInBackground(async (tx) => {
    const writer = await loadRefreshed(context, tx, id);
    await writer.apply(remindersDue(writer.hold, writer.snapshot.now));
  });
}

/** Refreshes these holds, or all open ones. */
export async function refreshOpenHolds(context: Context, only?: string[]) {
  const ids = only ?? (await context.ledger.ids(OPEN_HOLDS));
  await forEachSettled(ids, (id) => refreshHold(context, id));
}

/** How long a caller waits for many holds to be refreshed. The rest are refreshed in the background. */
const MAX_WAIT_MS = 2 * SECOND;

/**
 * For use after a pause or a revocation. That is stored already and must not seem slow or failed,
 * so this never throws. The next tick refreshes any holds that are left.
 */
export async function tryToRefresh(context: Context, ids?: string[]) {
  const logged = refreshOpenHolds(context, ids).catch((err) =>
    context.log.warn({ err }, "the held calls are not refreshed yet"),
  );
  await pTimeout(logged, { milliseconds: MAX_WAIT_MS, message: false });
}

/** Reopens the agent's holds that a grant approved, if it no longer covers them and they are still unused. */
export async function refreshGrantedHolds(context: Context, agent: string) {
  const { ledger } = context;
  // Approved holds have the score 0 in the agent's index.
  const ids = await ledger.ids(holdsOf(agent), 0);
  const granted = (await ledger.getMany(holds, ids))
    .filter(({ state }) => "approval" in state && state.approval.under)
    .map(({ id }) => id);
  await tryToRefresh(context, granted);
}
