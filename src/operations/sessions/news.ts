// Collects the decisions that a session awaits, and records on each hold whether its agent has heard.

import { isHoldId } from "../../desk/item.ts";
import { isOnDesk } from "../../findings/finding.ts";
import { answerOfHold } from "../../holds/answer.ts";
import type { Transaction } from "../../ledger/transaction.ts";
import { ifReadable } from "../../ledger/views/table.ts";
import { findings, holdArgs, holds } from "../../ledger/views/views.ts";
import { newsOfFinding, newsOfHold } from "../../sessions/news.ts";
import {
  hasEnded,
  SESSIONS_SOURCE,
  type Session,
} from "../../sessions/session.ts";
import { unmaskTyped } from "../access/typed-secrets.ts";
import type { Context } from "../context.ts";
import { loadRefreshed } from "../holds/refresh.ts";

/** So many stay under the 10,000 characters that an agent takes from a hook. The rest come next time. */
const MAX_LENGTH = 6000;

/** Undefined while the item is open. Without `text`, it has ended and there is nothing to tell. */
type Ending = { text?: string } | undefined;

async function endOfHold(
  context: Context,
  tx: Transaction,
  id: string,
): Promise<Ending> {
  // The agent has heard already if it has asked again since.
  if (!(await tx.get(ifReadable(holds), id))?.unheard) return {};
  const writer = await loadRefreshed(context, tx, id);
  const { hold, snapshot } = writer;
  if (hold.state.status === "pending") return undefined;
  const validUntil = snapshot.now + hold.ruling.terms.collectWithin;
  await writer.apply([{ type: "hold.heard", validUntil }]);
  const args = (await tx.get(ifReadable(holdArgs), id)) ?? {};
  const reason = await unmaskTyped(context, id, answerOfHold(hold, "").reason);
  return { text: newsOfHold(hold, args, reason) };
}

async function endOfFinding(
  context: Context,
  tx: Transaction,
  id: string,
): Promise<Ending> {
  const finding = await tx.get(ifReadable(findings), id);
  const at = context.now();
  if (!finding?.present || finding.answer?.takenAt) return {};
  if (isOnDesk(finding, at)) return undefined;
  // A deferred finding comes back, and is answered then.
  if (finding.answer?.until) return undefined;
  tx.emit({ type: "finding.taken", at, finding: id });
  if (finding.source === SESSIONS_SOURCE)
    tx.emit({ type: "finding.left", at, finding: id });
  const note = await unmaskTyped(context, id, finding.answer?.note);
  return { text: newsOfFinding(finding, at, note) };
}

/** `ended` are the items that need not be awaited any more. */
export async function takeNews(
  context: Context,
  tx: Transaction,
  awaited: string[],
) {
  const news: { id: string; text: string }[] = [];
  const ended: string[] = [];
  let length = 0;
  for (const id of awaited) {
    if (length > MAX_LENGTH) break;
    const endOf = isHoldId(id) ? endOfHold : endOfFinding;
    const ending = await endOf(context, tx, id);
    if (ending) ended.push(id);
    if (ending?.text) news.push({ id, text: ending.text });
    length += ending?.text?.length ?? 0;
  }
  return { news, ended };
}

/** Keeps the hold's card true about its session. `hasJustLeft` says that the session has now stopped waiting for it. */
export async function markUnheard(
  context: Context,
  tx: Transaction,
  id: string,
  session: Session,
  hasJustLeft: boolean,
): Promise<void> {
  const known = (await tx.get(ifReadable(holds), id))?.unheard;
  const unheard = {
    resume: session.resume,
    isGone: hasEnded(session) || undefined,
  };
  const isSame = JSON.stringify(known) === JSON.stringify(unheard);
  if (!hasJustLeft && (!known || isSame)) return;
  const writer = await loadRefreshed(context, tx, id);
  await writer.apply([{ type: "hold.left", unheard }]);
}
