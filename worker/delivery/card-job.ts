// A card job means "make every copy of this card on one platform show the current state". It posts
// the copies that are missing and edits the rest, so it is safe to run any number of times.
import {
  clearFault,
  raiseFault,
} from "../../src/operations/findings/faults.ts";
import { type Copy, isSameCopy } from "../../src/operations/holds/copies.ts";
import {
  type Addressee,
  isLeftAlone,
  quietUntil,
} from "../../src/team/quiet.ts";
import { DAY, SECOND } from "../../src/time/duration.ts";
import { NOBODY_TO_TELL } from "./faults.ts";
import { MAX_RETRY_DELAY_MS, type Sender } from "./sender.ts";
import { loadHolds, loadQuestion, type Subject } from "./subject.ts";

/** How long to keep trying to correct a card that no longer waits for an answer. */
const GIVE_UP_AFTER_MS = 7 * DAY;
/** A delayed card is posted at once if its person leaves. */
const AWAY_CHECK_MS = 2 * SECOND;

export interface CardJob {
  /** "card" is for a hold or a batch. */
  kind: "card" | "question";
  id: string;
}

/** Makes one pass over a card's copies. Returns, for each that is not right yet, how long to wait before the next try. */
async function updateCopies(
  sender: Sender,
  subject: Subject,
  stored: Copy[],
  mayPostCard: boolean,
): Promise<number[]> {
  const { context, platform } = sender;
  const { isPending, people } = subject;
  const unvisited = [...stored];
  const retryDelays: number[] = [];

  /** Returns the stored copy for this place and marks it visited, or else the place as a new copy. */
  function take(place: Copy): Copy {
    const index = unvisited.findIndex((one) => isSameCopy(one, place));
    return (index >= 0 && unvisited.splice(index, 1)[0]) || place;
  }

  async function deliver(copy: Copy, mayPost: boolean) {
    if (!mayPost && !copy.id && !copy.tried) return undefined;
    const failure = await sender.deliver(copy, {
      ...subject.render(copy),
      mayPost,
      repostIfDeleted: mayPost && isPending && !copy.occasion,
    });
    if (!failure) return undefined;
    const mayBeStale = copy.id !== undefined || !failure.isRefused;
    const isWanted = mayBeStale || copy.occasion === "setback";
    if (isPending || (isWanted && failure.failingFor < GIVE_UP_AFTER_MS))
      retryDelays.push(failure.retryIn);
    return failure;
  }

  async function deliverTo(person: Addressee, mayPost: boolean): Promise<void> {
    // This is a copy of its own, so that a call which becomes urgent later notifies them again.
    const occasion = subject.isUrgent ? "urgent" : undefined;
    const copy = take({ person: person.name, occasion });
    const now = context.now();
    const quietEnds = subject.isP0 ? undefined : quietUntil(person, now);
    await deliver(copy, mayPost && !quietEnds && !isLeftAlone(person));
    if (quietEnds && isPending && !copy.id)
      retryDelays.push(Math.min(quietEnds - now, MAX_RETRY_DELAY_MS));
    if (isLeftAlone(person)) return;
    // They have the card itself in their DMs, so an escalation needs no second message.
    await deliver(take({ person: person.name, occasion: "escalation" }), false);
  }

  const channel = subject.channel?.[platform.name];
  if (!channel || (await deliver(take({ channel }), mayPostCard))?.isLasting) {
    for (const person of people)
      if (person.chatIds[platform.name]) await deliverTo(person, mayPostCard);
  } else {
    if (subject.isEscalatedToGroup) {
      // An edit notifies nobody and a chat group has no DMs, so post the card in the channel again.
      const copy = take({ channel, occasion: "escalation" });
      await deliver(copy, isPending && !copy.gone);
    }
    for (const person of subject.isUrgent ? people : []) {
      const first = context.platforms.find((name) => person.chatIds[name]);
      if (first === platform.name) await deliverTo(person, isPending);
    }
  }
  // What is left are notices, and copies in places where the card would no longer be posted.
  for (const copy of unvisited) {
    const mayDecide = people.some(({ name }) => name === copy.person);
    const isDue = copy.occasion === "setback" || (isPending && mayDecide);
    await deliver(copy, isDue && copy.occasion !== undefined && !copy.gone);
  }
  return retryDelays;
}

/** Returns how long to wait before running the job again, if some copy is not right yet. */
export async function showCard(
  sender: Sender,
  { kind, id }: CardJob,
): Promise<number | undefined> {
  const { context, platform } = sender;
  const isHold = kind === "card";
  const load = isHold ? loadHolds : loadQuestion;
  const subject = await context.ledger.read(() => load(context, platform, id));
  if (!subject) return undefined;
  const copies = await sender.copies.all();
  if (subject.isInBatch && copies.length === 0) return undefined;

  // A hold that ended before its card was posted still gets one, so that the channel shows every call.
  const wasPosted = copies.some((copy) => copy.id ?? copy.gone);
  const delay = (subject.delayedUntil ?? 0) - context.now();
  if (delay > 0 && subject.isPending && copies.length === 0)
    return Math.min(delay, AWAY_CHECK_MS);
  const isOwed = isHold && !wasPosted && !subject.wasAtTerminal;
  const mayPost = subject.isPending || isOwed;
  const retryDelays = await updateCopies(sender, subject, copies, mayPost);

  if (isHold && subject.isPending) {
    const places = [subject.channel, ...subject.people.map((p) => p.chatIds)];
    const isReachable = places.some((ids) =>
      context.platforms.some((name) => ids?.[name]),
    );
    if (isReachable) await clearFault(context, NOBODY_TO_TELL.key);
    else await raiseFault(context, NOBODY_TO_TELL);
  }
  return retryDelays.length > 0 ? Math.min(...retryDelays) : undefined;
}
