// Loads what a card is about: a hold, a batch of holds, or a question. All three are delivered alike.
import { batchCard, setbacksCard } from "../../src/cards/batch/card.ts";
import {
  questionCard,
  smallestQuestion,
} from "../../src/cards/desk/question.ts";
import { type Card, cardOf } from "../../src/cards/hold/card.ts";
import { fitCard, smallestCard } from "../../src/cards/hold/fit.ts";
import { shrunk } from "../../src/cards/hold/summary.ts";
import { line } from "../../src/cards/message/message.ts";
import type { Platform } from "../../src/cards/platform.ts";
import { itemOfFinding } from "../../src/desk/ranking.ts";
import { isOnDesk } from "../../src/findings/finding.ts";
import { channelOf } from "../../src/holds/addressees.ts";
import { hasOwnCard, isBatchId, isWaiting } from "../../src/holds/batch.ts";
import { CARD_DELAY_MS, cardDelayedUntil } from "../../src/holds/dialog.ts";
import type { Hold } from "../../src/holds/hold.ts";
import { isUrgent, severityOfHold } from "../../src/holds/urgency.ts";
import { findings } from "../../src/ledger/views/views.ts";
import { readTeam } from "../../src/operations/access/in-force.ts";
import type { Context } from "../../src/operations/context.ts";
import { batchOf, viewBatch } from "../../src/operations/holds/batches.ts";
import type { Copy } from "../../src/operations/holds/copies.ts";
import { viewHold } from "../../src/operations/holds/read.ts";
import { chatGroupsNamed } from "../../src/team/chat-groups.ts";
import { type Addressee, spareResting } from "../../src/team/quiet.ts";
import { audienceOf, type ChatIds } from "../../src/team/team.ts";
import type { Content } from "./posting.ts";

export interface Subject {
  /** Whether it still waits for an answer. */
  isPending: boolean;
  /** A P0 is sent even in quiet hours. */
  isP0: boolean;
  /** It goes to the people's DMs as well as to the channel. */
  isUrgent?: boolean;
  /** Where the card goes. If there is no channel on a platform, it goes to the people's DMs. */
  channel?: ChatIds;
  people: Addressee[];
  /** Set for a hold that its batch's card shows, and that so needs no card of its own. */
  isInBatch?: boolean;
  /** Set for a hold that has been escalated to a group of this chat platform. */
  isEscalatedToGroup?: boolean;
  /** Set while someone at a terminal is asked too: the time before which no card is posted. */
  delayedUntil?: number;
  /** It was also asked at a terminal, so it gets no card if it has ended without one. */
  wasAtTerminal?: boolean;
  render(copy: Copy): Content;
}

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

function withOccasion(card: Card, { occasion }: Copy): Card {
  const isReminder = occasion === "reminder" || occasion === "escalation";
  if (!isReminder || card.tone !== "waiting") return card;
  const { prefix, words } = OCCASIONS[occasion];
  return {
    ...card,
    notification: `${prefix}. ${card.notification}`,
    head: card.head.toSpliced(1, 0, line(words)),
  };
}

/** `hold` says where the card goes and how urgent it is. */
function subjectOfCard(
  { config: { team } }: Context,
  platform: Platform,
  cardFor: (copy: Copy) => Card,
  hold: Hold,
  people: Addressee[],
): Subject {
  const { escalate } = hold.ruling.terms;
  const groups = chatGroupsNamed(team, (hold.escalated && escalate?.to) || []);
  return {
    isPending: hold.state.status === "pending",
    isP0: severityOfHold(hold) === "P0",
    channel: channelOf(hold, team),
    people,
    isEscalatedToGroup: groups.some(({ ids }) => ids[platform.name]),
    render(copy) {
      const shown = withOccasion(cardFor(copy), copy);
      const message = fitCard(shown, platform.fullness);
      return { message, smaller: () => smallestCard(shown) };
    },
  };
}

/** `id` is a hold's or a batch's. */
export async function loadHolds(
  context: Context,
  platform: Platform,
  id: string,
): Promise<Subject | undefined> {
  if (isBatchId(id)) {
    const view = await viewBatch(context, id);
    if (!view) return undefined;
    const hold = view.holds.findLast(isWaiting) ?? view.holds[0];
    const cardFor = ({ occasion, person = "" }: Copy) =>
      occasion === "setback" ? setbacksCard(view, person) : batchCard(view);
    return subjectOfCard(context, platform, cardFor, hold, view.deciders);
  }
  const [view, batch, team] = await Promise.all([
    viewHold(context, id),
    batchOf(context, id),
    readTeam(context),
  ]);
  if (!view) return undefined;
  const card = shrunk(cardOf(view, context.now()), view);
  return {
    ...subjectOfCard(context, platform, () => card, view.hold, view.deciders),
    isUrgent: isUrgent(view.hold),
    delayedUntil: cardDelayedUntil(view.hold, team),
    wasAtTerminal: view.hold.dialog !== undefined,
    isInBatch: batch !== undefined && !hasOwnCard(batch, view.hold),
  };
}

export async function loadQuestion(
  context: Context,
  platform: Platform,
  id: string,
): Promise<Subject | undefined> {
  const team = await readTeam(context);
  const finding = await context.ledger.get(findings, id);
  if (!finding) return undefined;
  const { report } = finding;
  const now = context.now();
  const audience = audienceOf(team, report.for).flatMap(
    (name) => team.people.get(name) ?? [],
  );
  const isP0 = report.severity === "P0";
  const people = isP0 ? audience : spareResting(audience, 1, now);
  const question = {
    item: itemOfFinding(finding, now, context.config.team.links),
    people,
  };
  const isForChannel = report.posted === "channel";
  const isAtKeyboard =
    report.terminal && !team.people.get(report.terminal)?.away;
  const delay = isAtKeyboard ? CARD_DELAY_MS : report.postAfter;
  return {
    isPending: isOnDesk(finding, now),
    delayedUntil: delay === undefined ? undefined : finding.firstSeen + delay,
    isP0,
    channel: isForChannel ? team.channels.get("default") : undefined,
    people,
    render: () => ({
      message: questionCard(question, platform.fullness),
      smaller: () => smallestQuestion(question),
    }),
  };
}
