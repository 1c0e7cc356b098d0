// A look is what one person was shown of a batch. It is a plain key that expires: losing one only
// means looking again.

import { randomBytes } from "node:crypto";
import { reviewCard } from "../../cards/batch/card.ts";
import { type Comparison, compare } from "../../cards/batch/comparison.ts";
import type { Card } from "../../cards/hold/card.ts";
import { type DeskFilter, matcherOf, traitsOfCall } from "../../desk/filter.ts";
import { itemOfHold } from "../../desk/ranking.ts";
import { type BatchView, isWaiting } from "../../holds/batch.ts";
import { decidersOf } from "../../holds/deciders.ts";
import type { HoldView } from "../../holds/view.ts";
import { keepFor } from "../../ledger/expiring.ts";
import { orUnavailable } from "../../ledger/redis/connection.ts";
import { Refusal } from "../../refusal.ts";
import type { Actor } from "../../team/actor.ts";
import { HOUR } from "../../time/duration.ts";
import { asPersonOrGuest } from "../access/members.ts";
import type { Context } from "../context.ts";
import { readBatch } from "../holds/batches.ts";
import { viewHold } from "../holds/read.ts";

const LOOK_LIFE = 2 * HOUR;
/** Past either, the rest of a batch waits for the next look. */
const MOST_CALLS = 200;
const MOST_CHARACTERS = 2_000_000;
const READ_AT_ONCE = 20;

export interface Look {
  id: string;
  person: string;
  calls: { id: string; round: number; isOdd: boolean }[];
  /** Kept as it was drawn, so that nothing slips between its pages as the calls change. */
  card: Card;
}

export const isSavedReviewId = (id: string) => id.startsWith("l_");

const UNMARKED = "_unmarked";

/** The id that stands for a look's calls without those that are marked. */
export const unmarkedIdOf = (look: string) => look + UNMARKED;

const keyOf = (id: string) => `desk:look:${id}`;

export interface Review extends Comparison {
  batch: BatchView;
  person: string;
  /** How many more wait than one look takes. */
  more: number;
  /** The desk's filter that the batch was opened under, and how many waiting calls it leaves out. */
  filter: DeskFilter;
  filteredOut: number;
}

/** The batch without the calls that do not fit. If none fits, it stays whole but none waits. */
function narrowed(whole: BatchView, filter: DeskFilter, now: number) {
  const fits = matcherOf(filter);
  const holds = whole.holds.filter((hold) =>
    fits(traitsOfCall(itemOfHold(hold, now))),
  );
  const waiting = holds.filter(isWaiting);
  const [first, ...rest] = holds;
  const batch: BatchView = first
    ? { ...whole, holds: [first, ...rest] }
    : whole;
  const filteredOut = whole.holds.filter(isWaiting).length - waiting.length;
  return { batch, waiting, filteredOut };
}

/** The calls of a batch that wait, fit the filter and are for this person to decide, side by side. */
export async function reviewBatch(
  context: Context,
  actor: Actor,
  id: string,
  filter: DeskFilter = {},
): Promise<Review> {
  const { view: whole, person, team } = await readBatch(context, actor, id);
  const now = context.now();
  const { batch, waiting, filteredOut } = narrowed(whole, filter, now);
  const unread = waiting.filter((one) =>
    decidersOf(one, team, now).includes(person),
  );
  // Those that they have voted on come last, or a second look would show them again.
  const hasVoted = ({ votes }: (typeof unread)[number]) =>
    Number(votes.some((vote) => vote.person === person));
  unread.sort((a, b) => hasVoted(a) - hasVoted(b));
  const views: HoldView[] = [];
  let size = 0;
  while (unread.length && views.length < MOST_CALLS && size < MOST_CHARACTERS) {
    const count = Math.min(READ_AT_ONCE, MOST_CALLS - views.length);
    const some = unread.splice(0, size === 0 ? 1 : count);
    for (const view of await Promise.all(
      some.map((hold) => viewHold(context, hold.id)),
    )) {
      if (!view || !isWaiting(view.hold)) continue;
      if (size < MOST_CHARACTERS) views.push(view);
      else unread.push(view.hold);
      size += JSON.stringify(view.args).length;
    }
  }
  return {
    ...compare(views, now),
    batch,
    person,
    more: unread.length,
    filter,
    filteredOut,
  };
}

/** Undefined when nothing in the review waits for them. */
export async function saveReview(
  context: Context,
  review: Review,
): Promise<Look | undefined> {
  if (review.calls.length === 0) return undefined;
  const id = `l_${randomBytes(8).toString("hex")}`;
  const look: Look = {
    id,
    person: review.person,
    calls: review.calls.map(({ hold, isMarked }) => ({
      id: hold.id,
      round: hold.round,
      isOdd: isMarked,
    })),
    card: reviewCard(id, review, review.more),
  };
  const { redis } = context.ledger;
  await keepFor(redis, keyOf(id), JSON.stringify(look), LOOK_LIFE);
  return look;
}

export async function readSavedReview(
  context: Context,
  actor: Actor,
  id: string,
) {
  const { person } = await asPersonOrGuest(context, actor);
  const wantsUnmarked = id.endsWith(UNMARKED);
  const key = keyOf(wantsUnmarked ? id.slice(0, -UNMARKED.length) : id);
  const json = await orUnavailable(context.ledger.redis.get(key));
  const look: Look | undefined = json ? JSON.parse(json) : undefined;
  if (look?.person === person) {
    const calls = look.calls.filter(({ isOdd }) => !wantsUnmarked || !isOdd);
    return { ...look, calls };
  }
  throw new Refusal(
    "not_found",
    "That review is over two hours old, or is not yours, so nothing was done. Review the batch again.",
  );
}
