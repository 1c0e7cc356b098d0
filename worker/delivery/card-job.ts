import { type Card, cardOf } from "../../src/cards/card.ts";
import { fitCard, smallestCard } from "../../src/cards/fit.ts";
import { line } from "../../src/cards/message.ts";
import { severityOfHold } from "../../src/desk/ranking.ts";
import type { Hold } from "../../src/holds/hold.ts";
import type { HoldView } from "../../src/holds/view.ts";
import {
  clearFault,
  raiseFault,
} from "../../src/operations/findings/faults.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { quietUntil } from "../../src/team/quiet.ts";
import type { ChatIds, Team } from "../../src/team/team.ts";
import { DAY } from "../../src/time/duration.ts";
import { type Copy, isSameCopy } from "./copies.ts";
import { NOBODY_TO_TELL } from "./faults.ts";
import { type Failure, LONGEST_WAIT, type Sender } from "./sender.ts";

/** How long to keep trying to correct the card of a hold that has ended. */
const GIVE_UP_AFTER = 7 * DAY;

const OCCASIONS = {
  reminder: {
    prefix: "Reminder",
    words: "Reminder: this call still waits, and its time is running out.",
  },
  escalation: {
    prefix: "Escalated to you",
    words: "Escalated to you: this call was not decided in time.",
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

/** One pass over the copies of a hold's card on one platform. */
class Pass {
  /** When each copy that is not right yet should be tried again. */
  readonly waits: number[] = [];
  readonly #sender: Sender;
  readonly #view: HoldView;
  readonly #card: Card;
  readonly #unvisited: Copy[];
  readonly #isPending: boolean;
  /** A hold that ended before its card's turn came still gets one, so the channel tells the whole story. */
  readonly #mayPost: boolean;

  constructor(sender: Sender, view: HoldView, known: Copy[]) {
    this.#sender = sender;
    this.#view = view;
    this.#card = cardOf(view, sender.context.now());
    this.#unvisited = known;
    this.#isPending = view.hold.state.status === "pending";
    this.#mayPost =
      this.#isPending || !known.some((copy) => copy.id ?? copy.gone);
  }

  toChannel(channel: string): Promise<Failure | undefined> {
    return this.#deliver(this.#take({ channel }), this.#mayPost);
  }

  async toApprovers(): Promise<void> {
    const { context, platform } = this.#sender;
    const isP0 = severityOfHold(this.#view.hold) === "P0";
    for (const person of this.#view.deciders.filter(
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
      const mayDecide = this.#view.deciders.some(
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
    const card = forOccasion(this.#card, copy);
    const failure = await this.#sender.deliver(copy, {
      subject: this.#view.hold.id,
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

/** Makes every copy of a hold's card show the current state. Gives the time after which to do so again, if any. */
export async function showCard(
  sender: Sender,
  id: string,
): Promise<number | undefined> {
  const { context, platform } = sender;
  const view = await viewHold(context, id);
  if (!view) return undefined;
  const channels = channelOf(context.config.team, view.hold);
  const channel = channels?.[platform.name];
  const pass = new Pass(sender, view, await sender.copiesOf(id).all());
  if (!channel || (await pass.toChannel(channel))?.isLasting)
    await pass.toApprovers();
  await pass.toTheRest();

  if (view.hold.state.status === "pending") {
    const people = view.deciders.map(({ chatIds }) => chatIds);
    const isReachable = [channels, ...people].some((ids) =>
      context.platforms.some((name) => ids?.[name]),
    );
    await (isReachable
      ? clearFault(context, NOBODY_TO_TELL.key)
      : raiseFault(context, NOBODY_TO_TELL));
  }
  return pass.waits.length > 0 ? Math.min(...pass.waits) : undefined;
}
