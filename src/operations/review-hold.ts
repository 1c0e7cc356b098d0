import { block } from "../calls/collect.ts";
import { nudges } from "../calls/deadlines.ts";
import { isOpen } from "../calls/recount.ts";
import type { Transaction } from "../ledger/transaction.ts";
import { OPEN_HOLDS } from "../ledger/views.ts";
import type { Desk } from "./desk.ts";
import { forEachApart } from "./for-each-apart.ts";
import { HoldDraft } from "./hold-draft.ts";
import { rejudge, rulingOf } from "./judge.ts";

/** Loads a hold when no request of its agent is at hand, and brings it up to date. */
export async function currentDraft(desk: Desk, tx: Transaction, id: string) {
  const draft = await HoldDraft.load(desk, tx, id);
  const judged = isOpen(draft.hold)
    ? await rejudge(desk, draft.hold)
    : undefined;
  await draft.catchUp(judged?.verdict === "ask" ? rulingOf(judged) : undefined);
  // At once, so that no card offers or claims an approval that would be refused.
  if (judged?.verdict === "block") {
    await draft.apply(block(draft.hold, rulingOf(judged)));
  }
  return draft;
}

/** Records whatever time, the team and the policy have done to a hold. Safe to run at any time. */
export function reviewHold(desk: Desk, id: string): Promise<void> {
  return desk.ledger.transact(async (tx) => {
    const draft = await currentDraft(desk, tx, id);
    await draft.apply(nudges(draft.hold, draft.moment.now));
  });
}

export async function reviewOpenHolds(desk: Desk): Promise<void> {
  const ids = await desk.ledger.ids(OPEN_HOLDS);
  await forEachApart(ids, (id) => reviewHold(desk, id));
}
