// Shows a batch's calls to one person, and saves exactly what was shown, so that Approve covers only
// that. The API calls a saved review a `look`. If one expires, the person just reviews the batch again.
import { randomBytes } from "node:crypto";
import { pMapIterable } from "p-map";
import { reviewCard } from "../../cards/batch/card.ts";
import { type Comparison, compare } from "../../cards/batch/comparison.ts";
import type { Card } from "../../cards/hold/card.ts";
import type { DeskFilter } from "../../desk/filter.ts";
import { type BatchView, isWaiting } from "../../holds/batch.ts";
import { decidersOf } from "../../holds/deciders.ts";
import type { Hold } from "../../holds/hold.ts";
import type { HoldView } from "../../holds/view.ts";
import { hasVoted } from "../../holds/votes.ts";
import { ExpiringStore } from "../../ledger/expiring.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { HOUR } from "../../time/duration.ts";
import { asPersonOrGuest } from "../access/members.ts";
import type { Context } from "../context.ts";
import { readBatch } from "../holds/batches.ts";
import { viewHold } from "../holds/read.ts";
import { holdsThatFit } from "./find-calls.ts";

/** Calls beyond either limit are left for the next review. */
const MOST_CALLS = 200;
const MOST_CHARACTERS = 2_000_000;
const UNMARKED_SUFFIX = "_unmarked";

export interface Review extends Comparison {
  batch: BatchView;
  person: string;
  /** How many waiting calls did not fit in this review. */
  more: number;
  /** The desk's filter that the batch was opened under, and how many waiting calls it leaves out. */
  filter: DeskFilter;
  filteredOut: number;
}

interface SavedReview {
  id: string;
  person: string;
  /** `isOdd` is true for a call that was marked with ⚠. */
  calls: { id: string; round: number; isOdd: boolean }[];
  /** Saved as it was drawn, so that no call can slip between its pages when the batch changes. */
  card: Card;
}

const savedReviews = new ExpiringStore<SavedReview>("look", 2 * HOUR);

export const isSavedReviewId = (id: string) => id.startsWith("l_");

/** The id that stands for a saved review's calls without the marked ones. */
export const unmarkedIdOf = (id: string) => id + UNMARKED_SUFFIX;

/** Reads the holds' arguments, in order, until a limit is reached. */
async function readUpToLimits(context: Context, holds: Hold[]) {
  const read = ({ id }: Hold) => viewHold(context, id);
  const views: HoldView[] = [];
  let unread = holds.length;
  let characters = 0;
  for await (const view of pMapIterable(holds, read, { concurrency: 20 })) {
    unread--;
    if (!view || !isWaiting(view.hold)) continue;
    views.push(view);
    characters += JSON.stringify(view.args).length;
    if (views.length >= MOST_CALLS || characters >= MOST_CHARACTERS) break;
  }
  return { views, unread };
}

/** Compares the batch's waiting calls that fit the filter and that this person may decide. */
export async function reviewBatch(
  context: Context,
  actor: Actor,
  id: string,
  filter: DeskFilter = {},
): Promise<Review> {
  const { view: whole, person, team } = await readBatch(context, actor, id);
  const now = context.now();
  const fitting = await holdsThatFit(context, whole.holds, filter);
  const waiting = fitting.filter(isWaiting);
  const decidable = waiting
    .filter((hold) => decidersOf(hold, team, now).includes(person))
    // Calls that they have voted on go last, or a second review would show the same ones again.
    .sort((a, b) => Number(hasVoted(a, person)) - Number(hasVoted(b, person)));
  const { views, unread } = await readUpToLimits(context, decidable);
  const [first, ...rest] = fitting;
  return {
    ...compare(views, now),
    // A batch's card needs at least one call.
    batch: first ? { ...whole, holds: [first, ...rest] } : whole,
    person,
    more: unread,
    filter,
    filteredOut: whole.holds.filter(isWaiting).length - waiting.length,
  };
}

/** Returns undefined if the review has no calls. */
export async function saveReview(context: Context, review: Review) {
  if (review.calls.length === 0) return undefined;
  const id = `l_${randomBytes(8).toString("hex")}`;
  const saved: SavedReview = {
    id,
    person: review.person,
    calls: review.calls.map(({ hold, isMarked }) => ({
      id: hold.id,
      round: hold.round,
      isOdd: isMarked,
    })),
    card: reviewCard(id, review, review.more),
  };
  await savedReviews.set(context.ledger.redis, id, saved);
  return saved;
}

export async function readSavedReview(
  context: Context,
  actor: Actor,
  id: string,
) {
  const { person } = await asPersonOrGuest(context, actor);
  const wantsUnmarked = id.endsWith(UNMARKED_SUFFIX);
  const key = wantsUnmarked ? id.slice(0, -UNMARKED_SUFFIX.length) : id;
  const saved = await savedReviews.get(context.ledger.redis, key);
  if (saved?.person !== person) {
    throw new Refusal(
      "not_found",
      "That review is over two hours old, or is not yours, so nothing was done. Review the batch again.",
    );
  }
  const calls = saved.calls.filter(({ isOdd }) => !(wantsUnmarked && isOdd));
  return { ...saved, calls };
}
