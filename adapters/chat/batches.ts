import { tallyLine } from "../../src/cards/batch/card.ts";
import type { Button } from "../../src/cards/message/button.ts";
import { line } from "../../src/cards/message/message.ts";
import { bulkOutcomeLines, replyMessage } from "../../src/cards/replies.ts";
import { isBatchId } from "../../src/holds/batch.ts";
import type { Context } from "../../src/operations/context.ts";
import {
  actOnMany,
  callResults,
} from "../../src/operations/desk/act-on-many.ts";
import {
  isSavedReviewId,
  readSavedReview,
  reviewBatch,
  saveReview,
  unmarkedIdOf,
} from "../../src/operations/desk/batch-review.ts";
import type { ChatActor } from "../../src/team/actor.ts";
import type { Reply } from "./listener.ts";

export function isForMany({ item }: Button): boolean {
  return isBatchId(item) || isSavedReviewId(item);
}

async function review(
  context: Context,
  actor: ChatActor,
  button: Button,
): Promise<Reply> {
  const shown = await reviewBatch(context, actor, button.item);
  const look = await saveReview(context, shown);
  if (look) {
    const from = { action: button.action, item: look.id };
    return { kind: "details", card: look.card, from };
  }
  const words = line("None of these calls waits for you.");
  return {
    kind: "message",
    message: replyMessage(words, tallyLine(shown.batch.holds)),
  };
}

/** A press on a batch's card, in its review, or on Deny all anywhere. */
export async function pressForMany(
  context: Context,
  actor: ChatActor,
  button: Button,
  reason?: string,
): Promise<Reply | undefined> {
  const { action, item, round, view } = button;
  const decide = async (given: Parameters<typeof actOnMany>[2]) => {
    const results = await actOnMany(context, actor, given);
    const message = replyMessage(...bulkOutcomeLines(callResults(results)));
    return { kind: "message", message, replaces: view !== undefined } as const;
  };
  if (action === "deny_all") {
    const rounds = round ? { [item]: round } : undefined;
    return decide({ action: "deny", ids: [item], rounds, reason });
  }
  if (isBatchId(item)) return review(context, actor, button);

  const look = await readSavedReview(context, actor, item);
  if (action !== "approve" && action !== "approve_usual")
    return { kind: "details", card: look.card, from: button };
  const id = action === "approve" ? item : unmarkedIdOf(item);
  return decide({ action: "approve", ids: [id] });
}
