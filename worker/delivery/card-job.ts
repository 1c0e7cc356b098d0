// A card job means "make every copy of this card on one platform show the current state". It posts
// the copies that are missing and edits the rest, so it is safe to run any number of times.
import {
  clearFault,
  raiseFault,
} from "../../src/operations/findings/faults.ts";
import { type Copy, isSameCopy } from "../../src/operations/holds/copies.ts";
import { quietUntil } from "../../src/team/quiet.ts";
import { DAY } from "../../src/time/duration.ts";
import { NOBODY_TO_TELL } from "./faults.ts";
import { type Failure, MAX_RETRY_DELAY_MS, type Sender } from "./sender.ts";
import { loadHolds, loadQuestion, type Subject } from "./subject.ts";

/** How long to keep trying to correct a card that no longer waits for an answer. */
const GIVE_UP_AFTER_MS = 7 * DAY;

export interface CardJob {
  /** "card" is for a hold or a batch. */
  kind: "card" | "question";
  id: string;
}

/** One pass over the copies of a card. */
class CardUpdate {
  /** For each copy that is not right yet, how long to wait before the next try. */
  readonly retryDelays: number[] = [];
  readonly #sender: Sender;
  readonly #subject: Subject;
  readonly #unvisited: Copy[];
  readonly #mayPost: boolean;

  constructor(
    sender: Sender,
    subject: Subject,
    copies: Copy[],
    mayPost: boolean,
  ) {
    this.#sender = sender;
    this.#subject = subject;
    this.#unvisited = copies;
    this.#mayPost = mayPost;
  }

  async run(): Promise<void> {
    const { isPending, isEscalatedToGroup, people } = this.#subject;
    const channel = this.#subject.channel?.[this.#sender.platform.name];
    const failure = channel
      ? await this.#deliver(this.#take({ channel }), this.#mayPost)
      : undefined;
    if (!channel || failure?.isLasting) {
      await this.#deliverToPeople();
    } else if (isEscalatedToGroup) {
      // An edit notifies nobody and a chat group has no DMs, so post the card in the channel again.
      const copy = this.#take({ channel, occasion: "escalation" });
      await this.#deliver(copy, isPending && !copy.gone);
    }
    // What is left are reminders, and copies in places where the card would no longer be posted.
    for (const copy of this.#unvisited) {
      const mayDecide = people.some(({ name }) => name === copy.person);
      const isReminder = copy.occasion !== undefined && !copy.gone;
      await this.#deliver(copy, isPending && mayDecide && isReminder);
    }
  }

  async #deliverToPeople(): Promise<void> {
    const { context, platform } = this.#sender;
    const { isPending, isP0, people } = this.#subject;
    for (const person of people.filter((one) => one.chatIds[platform.name])) {
      const copy = this.#take({ person: person.name });
      const now = context.now();
      const quietEnds = isP0 ? undefined : quietUntil(person, now);
      await this.#deliver(copy, this.#mayPost && !quietEnds);
      if (quietEnds && isPending && !copy.id)
        this.retryDelays.push(Math.min(quietEnds - now, MAX_RETRY_DELAY_MS));
      // They have the card itself in their DMs, so an escalation needs no second message.
      const escalation: Copy = { person: person.name, occasion: "escalation" };
      await this.#deliver(this.#take(escalation), false);
    }
  }

  /** Returns the stored copy for this place and marks it visited, or else the place as a new copy. */
  #take(place: Copy): Copy {
    const index = this.#unvisited.findIndex((one) => isSameCopy(one, place));
    return (index >= 0 && this.#unvisited.splice(index, 1)[0]) || place;
  }

  async #deliver(copy: Copy, mayPost: boolean): Promise<Failure | undefined> {
    if (!mayPost && !copy.id && !copy.tried) return undefined;
    const { isPending, render } = this.#subject;
    const failure = await this.#sender.deliver(copy, {
      ...render(copy),
      mayPost,
      repostIfDeleted: mayPost && isPending && !copy.occasion,
    });
    if (!failure) return undefined;
    const mayBeStale = copy.id !== undefined || !failure.isRefused;
    if (isPending || (mayBeStale && failure.failingFor < GIVE_UP_AFTER_MS))
      this.retryDelays.push(failure.retryIn);
    return failure;
  }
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
  const mayPost = subject.isPending || (isHold && !wasPosted);
  const update = new CardUpdate(sender, subject, copies, mayPost);
  await update.run();

  if (isHold && subject.isPending) {
    const places = [subject.channel, ...subject.people.map((p) => p.chatIds)];
    const isReachable = places.some((ids) =>
      context.platforms.some((name) => ids?.[name]),
    );
    if (isReachable) await clearFault(context, NOBODY_TO_TELL.key);
    else await raiseFault(context, NOBODY_TO_TELL);
  }
  const { retryDelays } = update;
  return retryDelays.length > 0 ? Math.min(...retryDelays) : undefined;
}
