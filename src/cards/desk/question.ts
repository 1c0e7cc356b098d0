// A question as a chat card of its own.

import type { FindingItem } from "../../desk/item.ts";
import {
  type FindingStatus,
  isClosedOrDeferred,
} from "../../findings/finding.ts";
import { SESSIONS_SOURCE } from "../../sessions/session.ts";
import type { Addressee } from "../../team/quiet.ts";
import { shorten } from "../../text/shorten.ts";
import { visible } from "../../text/visible.ts";
import { linksField } from "../links.ts";
import { type Button, labelOf, type View } from "../message/button.ts";
import {
  type Block,
  brief,
  buttonRow,
  code,
  field,
  flatten,
  heading,
  joined,
  type Line,
  line,
  type Message,
  mentions,
  phrase,
  quiet,
  type Tone,
  time,
  untrusted,
} from "../message/message.ts";
import { safeName, safeWords } from "../message/notification.ts";
import { type Fullness, firstThatFits } from "../platform.ts";
import { findingButtons, optionButtons } from "./row.ts";

/** A phone shows no more of a button's label than this. */
const LONGEST_LABEL = 28;
const SHORTEST_TEXT = 30;
/** The card's texts are cut to each of these lengths in turn, until it fits the platform. */
const TEXT_LENGTHS = [3000, 1500, 700, 300, 100, SHORTEST_TEXT];

const STATES: Record<FindingStatus | "withdrawn", [words: string, Tone]> = {
  open: ["Question", "waiting"],
  acknowledged: ["Question", "waiting"],
  resolved: ["Answered", "good"],
  dropped: ["Dropped", "neutral"],
  deferred: ["Deferred", "neutral"],
  withdrawn: ["Withdrawn", "neutral"],
};

const SESSION_STATES: Partial<Record<keyof typeof STATES, string>> = {
  open: "Waiting for you",
  acknowledged: "Waiting for you",
  withdrawn: "No longer waiting",
};

interface QuestionView {
  item: FindingItem;
  /** The people whom it is for. */
  people: Addressee[];
  /** Set for a private copy, which is redrawn after a press. */
  view?: View;
}

/**
 * Options get button rows of their own, so that none can pass for one of the desk's buttons. If any
 * is too long for a button, they are all numbered and listed in `lines`.
 */
export function optionBlocks(
  options: Button[],
  maxLength: number,
  view?: View,
) {
  const isNumbered = options.some((one) => labelOf(one).length > LONGEST_LABEL);
  const lines: Line[] = [];
  const buttons = options.map((option, index) => {
    const number = isNumbered ? `${index + 1} · ` : "";
    const text = labelOf(option);
    // The label is escaped already, and `untrusted` would escape it again.
    if (isNumbered)
      lines.push(
        line(number, { kind: "untrusted", text: shorten(text, maxLength) }),
      );
    return { ...option, view, label: number + shorten(text, LONGEST_LABEL) };
  });
  return { lines, buttons: buttonRow(buttons) };
}

function answerLine(item: FindingItem, maxLength: number): Line | undefined {
  const { status, decided, choice, note, deferredUntil } = item;
  if (!decided || !isClosedOrDeferred(status)) return undefined;
  const where = decided.atTerminal && " at the terminal";
  const person = [brief(decided.person, maxLength), where];
  const answer = [choice, note].map((text) => text && brief(text, maxLength));
  return line(
    phrase`${STATES[status][0]} by ${person}, ${time(decided.at)}`,
    deferredUntil && phrase`, until ${time(deferredUntil)}`,
    (choice || note) && phrase`: ${joined(answer)}`,
  );
}

function cardAt(question: QuestionView, maxLength: number): Message {
  const { item, people, view } = question;
  const isWithdrawn = item.isWithdrawn && !isClosedOrDeferred(item.status);
  const state = isWithdrawn ? "withdrawn" : item.status;
  const [usual, tone] = STATES[state];
  const isSession = item.source === SESSIONS_SOURCE;
  const words = (isSession && SESSION_STATES[state]) || usual;
  const isWaiting = tone === "waiting";
  const detail = item.detail?.replaceAll("\r\n", "\n").trim();
  const origin = joined([
    phrase`From ${untrusted(item.source)}`,
    isWaiting && people.length > 0 && phrase`For ${mentions(people)}`,
    untrusted(item.id),
  ]);
  const options = optionBlocks(optionButtons(item), maxLength, view);
  const actions = findingButtons(item)
    .filter(({ action }) => action !== "ack")
    .map((button) => ({ ...button, view }));
  const blocks = flatten<Block>(
    heading(`${words}: `, brief(item.title, maxLength)),
    answerLine(item, maxLength),
    isWaiting && [
      detail && field("Detail", { box: shorten(visible(detail), maxLength) }),
      item.url && line(code(shorten(item.url, maxLength))),
      maxLength > SHORTEST_TEXT && linksField(item.links),
      options.lines,
    ],
    quiet(origin),
    // An answered card has no buttons, so a double tap does nothing.
    isWaiting && [options.buttons, buttonRow(actions)],
  );
  const opening = isWaiting ? "A question" : `${words}: a question`;
  const from = `${opening} from ${safeName(item.source, "an agent")}`;
  const notification = `${isSession ? words : from}: ${safeWords(item.title)}`;
  return { notification, tone, blocks };
}

export function smallestQuestion(question: QuestionView): Message {
  return cardAt(question, SHORTEST_TEXT);
}

export function questionCard(question: QuestionView, fullness: Fullness) {
  return firstThatFits(TEXT_LENGTHS, fullness, (n) => cardAt(question, n));
}
