import { batchCard } from "../../src/cards/batch/card.ts";
import { type Card, cardOf } from "../../src/cards/hold/card.ts";
import { hasOwnCard, isBatchId, isWaiting } from "../../src/holds/batch.ts";
import type { Hold } from "../../src/holds/hold.ts";
import type { Context } from "../../src/operations/context.ts";
import { batchOf, viewBatch } from "../../src/operations/holds/batches.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import type { Person } from "../../src/team/team.ts";

/** What a card is about: one hold, or a batch of them. */
export interface Subject {
  id: string;
  card: Card;
  /** The hold whose rule says where the card goes and how urgent it is. Pending if any is. */
  hold: Hold;
  deciders: Person[];
  /** A hold that is shown by its batch's card gets none of its own. */
  isGathered: boolean;
}

export async function subjectOf(
  context: Context,
  id: string,
): Promise<Subject | undefined> {
  if (isBatchId(id)) {
    const view = await viewBatch(context, id);
    if (!view) return undefined;
    const { holds, deciders } = view;
    const hold = holds.findLast(isWaiting) ?? holds[0];
    return { id, card: batchCard(view), hold, deciders, isGathered: false };
  }
  const [view, batch] = await Promise.all([
    viewHold(context, id),
    batchOf(context, id),
  ]);
  if (!view) return undefined;
  const { hold, deciders } = view;
  const isGathered = batch !== undefined && !hasOwnCard(batch, id);
  return { id, card: cardOf(view, context.now()), hold, deciders, isGathered };
}
