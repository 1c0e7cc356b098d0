import { setTimeout as sleep } from "node:timers/promises";
import { recheckEdit } from "../../gate/verdict/edited.ts";
import { toStore } from "../../gate/verdict/judge.ts";
import { rejudge } from "../../gate/verdict/rejudge.ts";
import { blockHold } from "../../holds/collect.ts";
import { nudges } from "../../holds/deadlines.ts";
import { isOpen } from "../../holds/hold.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import {
  holdArgs,
  holds,
  holdsOf,
  OPEN_HOLDS,
} from "../../ledger/views/views.ts";
import type { Act } from "../../team/actor.ts";
import { SECOND } from "../../time/duration.ts";
import type { Context } from "../context.ts";
import { forEachSettled } from "../for-each-settled.ts";
import { HoldWriter } from "./writer.ts";

/** Loads a hold when no request of its agent is at hand, and brings it up to date. */
export async function currentDraft(
  context: Context,
  tx: Transaction,
  id: string,
  press?: Act,
) {
  const draft = await HoldWriter.load(context, tx, id);
  await bringUpToDate(context, draft, press);
  return draft;
}

export async function bringUpToDate(
  context: Context,
  draft: HoldWriter,
  press?: Act,
): Promise<void> {
  const { hold } = draft;
  const { id } = hold;
  const { ledger, config } = context;
  const isStale = isOpen(hold) && hold.ruling.policy !== config.policy.hash;
  const judged = isStale
    ? rejudge(hold, (await ledger.get(holdArgs, id)) ?? {}, config.policy)
    : undefined;
  await draft.catchUp(
    judged?.verdict === "ask" ? toStore(judged) : undefined,
    press,
  );
  // At once, so that no card offers or claims an approval that would be refused.
  if (judged?.verdict === "block") {
    await draft.apply(blockHold(draft.hold, judged.reason));
  }
  if (draft.hold.edited) {
    // With no request at hand, the masked arguments are judged.
    const call = { ...hold, args: (await ledger.get(holdArgs, id)) ?? {} };
    const standard = { policy: config.policy, team: draft.moment.team };
    await draft.apply(recheckEdit(draft.hold, call, standard));
  }
}

/** Records whatever time, the team and the policy have done to a hold. Safe to run at any time. */
export function refreshHold(context: Context, id: string): Promise<void> {
  return context.ledger.transactInBackground(async (tx) => {
    const draft = await currentDraft(context, tx, id);
    await draft.apply(nudges(draft.hold, draft.moment.now));
  });
}

export async function reviewOpenHolds(context: Context): Promise<void> {
  const ids = await context.ledger.ids(OPEN_HOLDS);
  await forEachSettled(ids, (id) => refreshHold(context, id));
}

/** With many open holds, the rest of a review goes on behind the answer. */
const AWAITED_FOR = 2 * SECOND;

/** After a brake, which is stored by now and must not look slow or failed. The tick does what is left. */
export async function tryToReview(context: Context, ids?: string[]) {
  const review = ids
    ? forEachSettled(ids, (id) => refreshHold(context, id))
    : reviewOpenHolds(context);
  await Promise.race([
    review.catch((err) =>
      context.log.warn({ err }, "the held calls are not reviewed yet"),
    ),
    sleep(AWAITED_FOR, undefined, { ref: false }),
  ]);
}

/** Puts back on the desk what grants released, if they no longer cover it and its agent has not collected it. */
export async function refreshGrantedHolds(context: Context, agent: string) {
  const { ledger } = context;
  const approved = await ledger.getMany(
    holds,
    await ledger.ids(holdsOf(agent), 0),
  );
  const released = approved.filter(
    ({ state }) => "approval" in state && state.approval.under,
  );
  await tryToReview(
    context,
    released.map(({ id }) => id),
  );
}
