// Presses that cover many calls: on a batch's card, in its review, or on Deny all anywhere.
import { tallyLine } from "../../src/cards/batch/card.ts";
import type { Button } from "../../src/cards/message/button.ts";
import { type FormValues, filledIn } from "../../src/cards/message/form.ts";
import { line } from "../../src/cards/message/message.ts";
import { bulkOutcomeLines } from "../../src/cards/replies.ts";
import { isBatchId } from "../../src/holds/batch.ts";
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
import {
  type ChatRequest,
  inPlace,
  newMessage,
  type Reply,
} from "./replies.ts";

export function isForBatch({ action, item }: Button): boolean {
  return action === "deny_all" || isBatchId(item) || isSavedReviewId(item);
}

/** The review is saved, so that its Approve covers exactly the calls that it showed. */
async function openReview(
  { context, actor }: ChatRequest,
  { action, item }: Button,
): Promise<Reply> {
  const review = await reviewBatch(context, actor, item);
  const saved = await saveReview(context, review);
  if (saved) {
    const from = { action, item: saved.id };
    return { kind: "details", card: saved.card, from };
  }
  const none = line("None of these calls waits for you.");
  return newMessage([none, tallyLine(review.batch.holds)]);
}

export async function pressOnBatch(
  request: ChatRequest,
  button: Button,
  values: FormValues,
): Promise<Reply> {
  const { context, actor } = request;
  const { action, item, round, view } = button;

  async function decide(decision: Parameters<typeof actOnMany>[2]) {
    const results = await actOnMany(context, actor, decision);
    const lines = bulkOutcomeLines(callResults(results));
    return view ? inPlace(lines) : newMessage(lines);
  }

  if (action === "deny_all") {
    const rounds = round ? { [item]: round } : undefined;
    const { reason } = filledIn(button, values);
    return decide({ action: "deny", ids: [item], rounds, reason });
  }
  if (isBatchId(item)) return openReview(request, button);
  const { card } = await readSavedReview(context, actor, item);
  if (action === "approve") return decide({ action, ids: [item] });
  if (action === "approve_usual")
    return decide({ action: "approve", ids: [unmarkedIdOf(item)] });
  return { kind: "details", card, from: button };
}
