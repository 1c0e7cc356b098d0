import type { Card } from "../../src/cards/hold/card.ts";
import { fitCard, smallestCard } from "../../src/cards/hold/fit.ts";
import { line } from "../../src/cards/message/message.ts";
import { severityOfHold } from "../../src/desk/ranking.ts";
import type { Hold } from "../../src/holds/hold.ts";
import {
  clearFault,
  raiseFault,
} from "../../src/operations/findings/faults.ts";
import { type Copy, isSameCopy } from "../../src/operations/holds/copies.ts";
import { chatGroupsNamed } from "../../src/team/chat-groups.ts";
import { quietUntil } from "../../src/team/quiet.ts";
import type { ChatIds, Team } from "../../src/team/team.ts";
import { DAY } from "../../src/time/duration.ts";
import { NOBODY_TO_TELL } from "./faults.ts";
import { type Failure, LONGEST_WAIT, type Sender } from "./sender.ts";
import { type Subject, subjectOf } from "./subject.ts";

/** How long to keep trying to correct the card of a hold that has ended. */
const GIVE_UP_AFTER = 7 * DAY;

const OCCASIONS = {
  reminder: {
    prefix: "Reminder",
    words: "Reminder: this still waits, and its time is running out.",
  },
  escalation: {
    prefix: "Escalated to you",
    words: "Escalated to you: this was not decided in time.",
  },
};

/** A rule's channel that lacks this platform does not give way to `default`, whose readers the rule did not choose. */
function channelOf({ channels }: Team, { ruling }: Hold): ChatIds | undefined {
  return (
    channels.get(ruling.terms.channel ?? "default") ?? channels.get("default")
  );
}

function forOccasion(card: Card, { occasion }: Copy): Card {
  if (!occasion || card.tone !== "waiting") return card;
  const { prefix, words } = OCCASIONS[occasion];
  return {
    ...card,
    notification: `${prefix}. ${card.notification}`,
    head: card.head.toSpliced(1, 0, line(words)),
  };
}

/** One pass over the copies of a card on one platform. */
class Pass {
  /** When each copy that is not right yet should be tried again. */
  readonly waits: number[] = [];
  readonly #sender: Sender;
  readonly #subject: Subject;
  readonly #unvisited: Copy[];
  readonly #isPending: boolean;
  /** A hold that ended before its card's turn came still gets one, so the channel tells the whole story. */
  readonly #mayPost: boolean;

  constructor(sender: Sender, subject: Subject, known: Copy[]) {
    this.#sender = sender;
    this.#subject = subject;
    this.#unvisited = known;
    this.#isPending = subject.hold.state.status === "pending";
    this.#mayPost =
      this.#isPending || !known.some((copy) => copy.id ?? copy.gone);
  }

  toChannel(channel: string): Promise<Failure | undefined> {
    return this.#deliver(this.#take({ channel }), this.#mayPost);
  }

  /** An update pings nobody and a chat group has no DMs, so a call escalated to one is posted again. */
  async toEscalatedGroups(channel: string): Promise<void> {
    const { context, platform } = this.#sender;
    const { escalated, ruling } = this.#subject.hold;
    const added = (escalated && ruling.terms.escalate?.to) || [];
    const groups = chatGroupsNamed(context.config.team, added);
    if (!groups.some(({ ids }) => ids[platform.name])) return;
    const copy = this.#take({ channel, occasion: "escalation" });
    await this.#deliver(copy, this.#isPending && !copy.gone);
  }

  async toApprovers(): Promise<void> {
    const { context, platform } = this.#sender;
    const isP0 = severityOfHold(this.#subject.hold) === "P0";
    for (const person of this.#subject.deciders.filter(
      (one) => one.chatIds[platform.name],
    )) {
      const copy = this.#take({ person: person.name });
      const quietEnds = isP0 ? undefined : quietUntil(person, context.now());
      if (quietEnds && this.#isPending && !copy.id)
        this.waits.push(Math.min(quietEnds - context.now(), LONGEST_WAIT));
      await this.#deliver(copy, this.#mayPost && !quietEnds);
      // The card itself has just told them.
      await this.#deliver(
        this.#take({ person: person.name, occasion: "escalation" }),
        false,
      );
    }
  }

  /** Reminders, and copies in places where a card would no longer go. */
  async toTheRest(): Promise<void> {
    for (const copy of this.#unvisited.splice(0)) {
      const mayDecide = this.#subject.deciders.some(
        ({ name }) => name === copy.person,
      );
      await this.#deliver(
        copy,
        this.#isPending &&
          mayDecide &&
          copy.occasion !== undefined &&
          !copy.gone,
      );
    }
  }

  #take(wanted: Copy): Copy {
    const index = this.#unvisited.findIndex((one) => isSameCopy(one, wanted));
    return (index >= 0 && this.#unvisited.splice(index, 1)[0]) || wanted;
  }

  async #deliver(copy: Copy, isWanted: boolean): Promise<Failure | undefined> {
    if (!isWanted && !copy.id && !copy.tried) return undefined;
    const card = forOccasion(this.#subject.card, copy);
    const failure = await this.#sender.deliver(copy, {
      subject: this.#subject.id,
      message: fitCard(card, this.#sender.platform.fullness),
      smaller: () => smallestCard(card),
      isWanted,
      isNeeded: isWanted && this.#isPending && !copy.occasion,
    });
    if (!failure) return undefined;
    const isWorthIt =
      (copy.id !== undefined || !failure.isRefused) &&
      failure.failingFor < GIVE_UP_AFTER;
    if (this.#isPending || isWorthIt) this.waits.push(failure.retryIn);
    return failure;
  }
}

/** Makes every copy of a hold's or a batch's card show the current state. Gives the time after which to do so again, if any. */
export async function showCard(
  sender: Sender,
  id: string,
): Promise<number | undefined> {
  const { context, platform } = sender;
  const subject = await context.ledger.read(() => subjectOf(context, id));
  if (!subject) return undefined;
  const known = await sender.copiesOf(id).all();
  if (subject.isGathered && known.length === 0) return undefined;
  const channels = channelOf(context.config.team, subject.hold);
  const channel = channels?.[platform.name];
  const pass = new Pass(sender, subject, known);
  if (!channel || (await pass.toChannel(channel))?.isLasting)
    await pass.toApprovers();
  else await pass.toEscalatedGroups(channel);
  await pass.toTheRest();

  if (subject.hold.state.status === "pending") {
    const people = subject.deciders.map(({ chatIds }) => chatIds);
    const isReachable = [channels, ...people].some((ids) =>
      context.platforms.some((name) => ids?.[name]),
    );
    await (isReachable
      ? clearFault(context, NOBODY_TO_TELL.key)
      : raiseFault(context, NOBODY_TO_TELL));
  }
  return pass.waits.length > 0 ? Math.min(...pass.waits) : undefined;
}
